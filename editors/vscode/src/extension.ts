// Joins the editor's commands and events to the server and the panel.

import { delimiter, dirname } from 'node:path';
import * as vscode from 'vscode';
import { Companion } from './companion';
import { PANEL, Panel } from './panel';
import { copyBundle, newProgram, stopPrograms } from './programs';
import type { Command, JobOptions } from './protocol';
import { messageOf, Server, sourceExtensions, withoutLinks } from './server';
import type { Source } from './source';
import { isSource, Sources } from './sources';
import { type Action, BUTTONS } from './view';

/** Changes to files that come within this many milliseconds are looked at together. */
const SETTLING = 300;

/** For so many milliseconds after a key, the user is taken to be typing. */
const TYPING = 3000;

const READ_AT_START = ['path', 'runOnSave', 'listen', 'port', 'template', 'language', 'extensions'];

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const { commands, window, workspace } = vscode;
  const server = (running = new Server(context.extensionPath));
  const sources = new Sources(server, context.workspaceState);
  const companion = new Companion(server, context.workspaceState);
  const panel = new Panel(vscode.Uri.joinPath(context.extensionUri, 'dist'), () => ({
    obstacle: server.obstacle,
    source: sources.current?.view(),
    listener: companion.status,
    hasFolder: !!workspace.workspaceFolders,
  }));

  const reporting = async (work: () => unknown) => {
    try {
      await work();
    } catch (error) {
      if (!server.obstacle) void window.showErrorMessage(withoutLinks(messageOf(error)));
    }
  };

  const follow = () => {
    const uri = window.activeTextEditor?.document.uri;
    if (uri && isSource(uri)) sources.show(uri);
  };

  const begin = async () => {
    void commands.executeCommand('setContext', 'blockhouse.extnames', sourceExtensions());
    await server.stop();
    follow();
    if (sources.current) void sources.refresh(sources.current);
    void companion.listen();
  };

  /** A code lens names its source with a string and a menu with a `Uri`. Keys and buttons mean the panel's. */
  const withSource = (work: (source: Source) => unknown, needsSolution = false) => async (target?: unknown) => {
    if (!sources.current) follow();
    const named = typeof target === 'string' ? vscode.Uri.parse(target) : target;
    const source = named instanceof vscode.Uri ? sources.show(named) : sources.chosen(needsSolution);
    await panel.reveal();
    if (source) await work(source);
  };
  const job = (command: Command, options?: JobOptions) =>
    withSource(source => sources.start(source, command, options), command === 'stress' || command === 'explain');

  const handlers: Record<string, (target?: unknown) => unknown> = {
    run: job('run'),
    runOrCheck: withSource(async source => {
      if (!source.problem) await sources.refresh(source);
      await sources.start(source, source.problem?.handout ? 'check' : 'run');
    }),
    runChecked: job('run', { debug: true }),
    stress: job('stress'),
    explain: job('explain'),
    check: job('check'),
    stop: withSource(({ uri }) => server.request('blockhouse/stop', { uri })),
    addCase: withSource(source => panel.reveal(`input ${source.add()}`)),
    statement: withSource(source => {
      source.statement = {};
      return panel.reveal('statement');
    }),
    new: withSource(source => newProgram(server, source), true),
    bundle: withSource(source => sources.saveDocuments(source).then(() => copyBundle(server, source)), true),
    bookmarklet: () => companion.copyBookmarklet(),
    settings: () => commands.executeCommand('workbench.action.openSettings', `@ext:${context.extension.id}`),
    log: () => server.log.show(),
    restart: begin,
  };

  let [typedAt, isInPanel] = [0, false];
  const isTyping = () => Date.now() - typedAt < TYPING || (isInPanel && !!sources.current?.drafts.size);

  const act = (action: Action) => {
    if (action.kind === 'edit') typedAt = Date.now();
    if (action.kind === 'focus') isInPanel = action.hasFocus;
    if (action.kind === 'ready') return panel.draw();
    if (action.kind === 'focus') return commands.executeCommand('setContext', 'blockhouse.inPanel', action.hasFocus);
    if (action.kind === 'command') return BUTTONS.includes(action.command) && commands.executeCommand(action.command);
    return sources.act(sources.get(vscode.Uri.parse(action.uri)), action);
  };

  let settling: NodeJS.Timeout | undefined;
  const changedFiles = new Set<string>();
  const settled = async () => {
    const paths = [...changedFiles];
    changedFiles.clear();
    settling = undefined;
    if (panel.isVisible && sources.current) await sources.refresh(sources.current);
    await sources.filesChanged(paths);
  };
  const fileChanged = (file: vscode.Uri) => {
    changedFiles.add(file.fsPath);
    settling ??= setTimeout(() => void settled(), SETTLING);
  };
  const watcher = workspace.createFileSystemWatcher('**/*');

  context.subscriptions.push(
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(`blockhouse.${name}`, (target?: unknown) => reporting(() => handler(target))),
    ),
    window.registerWebviewViewProvider(PANEL, panel, { webviewOptions: { retainContextWhenHidden: true } }),
    window.onDidChangeActiveTextEditor(follow),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0) return;
      if (document === window.activeTextEditor?.document) typedAt = Date.now();
      sources.edited(document.uri);
    }),
    // The watcher sees nothing outside the window's folders.
    workspace.onDidSaveTextDocument(({ uri }) => fileChanged(uri)),
    workspace.onDidChangeConfiguration(event => READ_AT_START.some(it => event.affectsConfiguration(`blockhouse.${it}`)) && begin()),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => uris.forEach(uri => server.diagnostics.update(uri))),
    workspace.onDidGrantWorkspaceTrust(begin),
    watcher,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map(on => on(fileChanged)),
    ...[server.changed, sources.changed, companion.changed].map(it => it.event(() => panel.draw())),
    server.changed.event(change => {
      // Reports name commands to type, and the extension's binary may be the only one.
      if (change === 'started') context.environmentVariableCollection.append('PATH', delimiter + dirname(server.binary()));
    }),
    server.received.event(({ name, source }) =>
      reporting(async () => {
        window.setStatusBarMessage(`Blockhouse has saved ${name}`, 10_000);
        // Even without the keyboard, a tab in front would turn the panel to its own cases.
        const background = isTyping();
        const options = { preview: false, preserveFocus: background, background };
        if (source) await commands.executeCommand('vscode.open', vscode.Uri.parse(source), options);
        if (!background) await panel.reveal();
      }),
    ),
    panel.action.event(action => reporting(() => act(action))),
    panel.shown.event(() => {
      panel.draw();
      if (sources.current) void sources.refresh(sources.current);
      void companion.want();
    }),
  );
  void begin();
}

export async function deactivate(): Promise<void> {
  stopPrograms();
  await running?.stop();
}
