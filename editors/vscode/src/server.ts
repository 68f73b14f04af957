// The connection to `blockhouse lsp`: started when it is first needed, and again when it is needed after it has died.

import { homedir } from 'node:os';
import * as vscode from 'vscode';
import * as lsp from 'vscode-languageclient/node';
import { findBinary } from './binary';
import { Undoubled } from './doubles';
import type { Command, Finding, JobOptions, Notifications, Requests, Settings } from './protocol';
import type { Obstacle } from './view';

export const settings = () => vscode.workspace.getConfiguration('blockhouse');

/** With their dots. */
export const sourceExtensions = () => settings().get<string[]>('extensions', []).map(it => it.replace(/^\.?/, '.'));

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** A notification would make a link, even to a command, of `[text](target)` in a program's output or a page's title. */
export const withoutLinks = (text: string) => text.replaceAll('](', '] (');

class Client extends lsp.LanguageClient {
  /** The extension has the server's commands for its own, so that they save first and outlive a server. */
  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    if ('registrationType' in feature && feature.registrationType.method === lsp.ExecuteCommandRequest.method) return;
    super.registerFeature(feature);
  }

  /** The panel shows what went wrong, so the library need not. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel('Blockhouse', { log: true });
  readonly job = new vscode.EventEmitter<Notifications['blockhouse/job']>();
  readonly received = new vscode.EventEmitter<Notifications['blockhouse/received']>();
  /** Fires as a server starts or ends, or fails to start. */
  readonly changed = new vscode.EventEmitter<'started' | 'ended'>();
  readonly diagnostics = new Undoubled();
  /** Why the last server ended or did not start. */
  private failure?: string;
  private client?: Promise<Client>;

  constructor(private readonly extensionFolder: string) {
    this.changed.event(change => change === 'ended' && this.diagnostics.clear());
  }

  get obstacle(): Obstacle | undefined {
    if (!vscode.workspace.isTrusted) return { kind: 'untrusted' };
    return this.failure === undefined ? undefined : { kind: 'failed', message: this.failure };
  }

  /** The only way to the program, so nothing runs in a workspace that is not trusted. */
  binary(): string {
    if (!vscode.workspace.isTrusted) throw new Error('Blockhouse runs nothing in a folder that you have not trusted.');
    return findBinary(settings().get('path', ''), this.extensionFolder);
  }

  async request<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
    return (await this.connect()).sendRequest(method, params);
  }

  async execute(command: Command, uri: string, options: JobOptions): Promise<void> {
    const params = { command: `blockhouse.${command}`, arguments: [uri, options] };
    await (await this.connect()).sendRequest(lsp.ExecuteCommandRequest.type, params);
  }

  /** The edit of the quick fix that goes with a repair, unless the source has changed since. */
  async quickFix(file: vscode.Uri, { line, message }: Finding): Promise<vscode.WorkspaceEdit | undefined> {
    const client = await this.connect();
    const actions = await client.sendRequest(lsp.CodeActionRequest.type, {
      textDocument: { uri: file.toString() },
      range: lsp.Range.create(line - 1, 0, line - 1, lsp.uinteger.MAX_VALUE),
      context: { diagnostics: [], only: [lsp.CodeActionKind.QuickFix] },
    });
    const fixes = actions?.filter((action): action is lsp.CodeAction => 'edit' in action) ?? [];
    const isOwn = (fix: lsp.CodeAction) => fix.diagnostics?.some(it => typeof it.message === 'string' && it.message.startsWith(message));
    return client.protocol2CodeConverter.asWorkspaceEdit((fixes.length === 1 ? fixes[0] : fixes.find(isOwn))?.edit);
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = this.failure = undefined;
    await client?.then(it => it.dispose()).catch((error: unknown) => this.log.warn(messageOf(error)));
    this.changed.fire('ended');
  }

  private connect(): Promise<Client> {
    if (this.client) return this.client;
    const fail = (message: string) => {
      if (this.client !== starting) return;
      [this.client, this.failure] = [undefined, message];
      this.changed.fire('ended');
    };
    const starting = (this.client = this.start(fail));
    starting.then(
      () => {
        this.failure = undefined;
        this.changed.fire('started');
      },
      (error: unknown) => fail(messageOf(error)),
    );
    return starting;
  }

  private async start(died: (message: string) => void): Promise<Client> {
    const command = this.binary();
    const options: Settings = { runOnSave: settings().get('runOnSave', false), panel: true };
    let hasStarted = false;
    const client = new Client('blockhouse', 'Blockhouse', { command, args: ['lsp'], options: { cwd: homedir() } }, {
      documentSelector: sourceExtensions().map(extension => ({ scheme: 'file', pattern: `**/*${extension}` })),
      initializationOptions: options,
      initializationFailedHandler: () => false,
      middleware: { handleDiagnostics: this.diagnostics.handle },
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => {
          if (hasStarted) died('The server has ended unexpectedly.\nThe next command starts it again.');
          return { action: lsp.CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    client.onNotification('blockhouse/job', (event: Notifications['blockhouse/job']) => this.job.fire(event));
    client.onNotification('blockhouse/received', (it: Notifications['blockhouse/received']) => this.received.fire(it));
    await client.start().catch((error: unknown) => {
      this.log.error(messageOf(error));
      throw new Error(`\`${command} lsp\` did not start.\nIt may be too old, or built for another system.`);
    });
    hasStarted = true;
    client.onNotification(lsp.ShowMessageNotification.type, ({ type, message }) => {
      const isWarning = type <= lsp.MessageType.Warning;
      void vscode.window[isWarning ? 'showWarningMessage' : 'showInformationMessage'](withoutLinks(message));
    });
    return client;
  }
}
