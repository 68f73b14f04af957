// The sources of this window, and all that is asked of the server about them.

import { basename, dirname, extname } from 'node:path';
import * as vscode from 'vscode';
import { changeTime, isPartOf, isUnder } from './changes';
import type { Command, JobEvent, JobOptions } from './protocol';
import { messageOf, type Server, settings, sourceExtensions } from './server';
import { Source } from './source';
import type { Draft, SourceAction } from './view';

export function isSource({ scheme, fsPath }: vscode.Uri): boolean {
  return scheme === 'file' && sourceExtensions().includes(extname(fsPath));
}

export class Sources {
  readonly changed = new vscode.EventEmitter<void>();
  /** The one that the panel shows: the last that was in the active editor. */
  current?: Source;
  /** The last that was shown and is neither a brute force nor a tool. */
  private solution?: Source;
  private readonly known = new Map<string, Source>();
  /** The paths of all that have been listed, also of those that have gone. */
  private readonly caseFiles = new Set<string>();
  private lastInTurn: Promise<unknown> = Promise.resolve();

  /** Drafts are kept in `storage`, so they outlive the panel, the server and the window. */
  constructor(private readonly server: Server, private readonly storage: vscode.Memento) {
    server.job.event(event => this.hear(event));
    server.changed.event(change => {
      if (change === 'started' && this.current) void this.refresh(this.current);
      if (change === 'ended') for (const source of this.known.values()) this.abandon(source, 'the server has ended');
    });
  }

  get(file: vscode.Uri): Source {
    const uri = file.toString();
    const source = this.known.get(uri) ?? new Source(uri, basename(file.fsPath), this.storage.get(`drafts ${uri}`, []));
    this.known.set(uri, source);
    return source;
  }

  show(file: vscode.Uri): Source {
    const source = (this.current = this.get(file));
    this.settle();
    this.changed.fire();
    void this.refresh(source);
    return source;
  }

  /** The one that a command is about, if it names none. A search from the brute force's tab is for the solution. */
  chosen(needsSolution: boolean): Source | undefined {
    if (needsSolution && this.current?.problem?.role) this.current = this.solution ?? this.current;
    return this.current;
  }

  edited(file: vscode.Uri): void {
    const source = this.known.get(file.toString());
    source?.edited();
    if (source?.problem?.role) this.solution?.edited();
    this.changed.fire();
  }

  /** Any file in a problem's folder may bear on its verdicts. That of a case bears only on its own, which `load` sees to. */
  async filesChanged(paths: string[]): Promise<void> {
    // An open source has told of its own changes.
    const open = vscode.workspace.textDocuments.map(it => it.uri.fsPath);
    for (const path of paths.filter(it => !this.caseFiles.has(it))) {
      const time = await changeTime(path);
      if (time === undefined) continue;
      for (const source of this.known.values()) {
        const own = vscode.Uri.parse(source.uri).fsPath;
        const folders = [dirname(own), ...(source.problem ? [vscode.Uri.parse(source.problem.folder).fsPath] : [])];
        if (path === own ? !open.includes(own) : folders.some(it => isPartOf(it, path))) source.edited(time);
      }
    }
    this.changed.fire();
  }

  /** Lists the cases again. Only a command starts a server that has failed. */
  async refresh(source: Source): Promise<void> {
    if (!this.server.obstacle) await this.inTurn(() => this.load(source));
  }

  /** Saves what has been typed, in the panel and in the problem's files, and waits for the job to end. */
  async start(source: Source, command: Command, options: JobOptions = {}): Promise<void> {
    this.server.binary();
    await this.saveDocuments(source);
    await this.saveCases(source);
    try {
      const seconds = settings().get<number | null>('searchSeconds') ?? undefined;
      await this.server.execute(command, source.uri, { ...options, seconds });
    } catch (error) {
      if (!this.server.obstacle) throw error;
    }
  }

  async saveDocuments(source: Source): Promise<void> {
    const folder = vscode.Uri.parse(source.problem?.folder ?? source.uri).fsPath;
    for (const document of vscode.workspace.textDocuments) {
      const { uri } = document;
      const isOwn = uri.toString() === source.uri || (uri.scheme === 'file' && isUnder(folder, uri.fsPath));
      if (!document.isDirty || !isOwn) continue;
      // `save` is also false if something else has saved it meanwhile.
      if (!(await document.save()) && document.isDirty) {
        throw new Error(`${basename(document.fileName)} could not be saved, so nothing was run.`);
      }
    }
  }

  async act(source: Source, action: SourceAction): Promise<void> {
    try {
      await this.perform(source, action);
    } finally {
      this.changed.fire();
    }
  }

  private async perform(source: Source, action: SourceAction): Promise<unknown> {
    switch (action.kind) {
      case 'edit':
        source.edit(action.id, action.draft);
        return this.store(source);
      case 'fold':
        return source.fold(action.id, action.isOpen);
      case 'saveCases':
        return this.saveCases(source);
      case 'runCase': {
        source.fold(action.id, true);
        await this.saveCases(source);
        const stored = source.stored(action.id);
        return stored && this.start(source, 'run', { cases: [stored.name] });
      }
      case 'deleteCase':
        return this.deleteCase(source, action.id);
      case 'openCase': {
        const uri = source.stored(action.id)?.[action.part];
        return uri && vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uri));
      }
      case 'keep':
        return this.inTurn(async () => {
          const { search } = source;
          if (!search || source.keptAs()) return;
          search.keptAs = (await this.server.request('blockhouse/keep', { uri: source.uri })).name;
          await this.load(source);
        });
      case 'showFinding':
        return this.showFinding(source, action.index);
      case 'repair':
        return this.repair(source, action.index);
      case 'unfoldSearch':
        return source.search && (source.search.isFolded = false);
      case 'closeSearch':
        return (source.search = undefined);
      case 'saveStatement':
        source.statement = { isSaving: true };
        this.changed.fire();
        source.statement = await this.server
          .request('blockhouse/statement', { uri: source.uri, text: action.text })
          .catch((error: unknown) => ({ error: messageOf(error) }));
        return this.refresh(source);
      case 'closeStatement':
        return (source.statement = undefined);
    }
  }

  /** The panel stays on the solution while its checker or the like is being written. */
  private settle(): void {
    const problem = this.current?.problem;
    if (problem?.role === 'tool') this.current = this.solution ?? this.current;
    else if (problem && !problem.role) this.solution = this.current;
  }

  private hear(event: JobEvent): void {
    const source = this.get(vscode.Uri.parse(event.uri));
    source.hear(event);
    if (event.kind === 'begin') void this.refresh(source);
    this.changed.fire();
  }

  private abandon(source: Source, message: string): void {
    source.hear({ uri: source.uri, kind: 'end', outcome: { message, report: '' } });
  }

  /** Cases are read and written one request at a time, so that none is saved twice and no old list replaces a new one. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.lastInTurn.then(work).finally(() => this.changed.fire());
    this.lastInTurn = done.catch(() => undefined);
    return done;
  }

  private async load(source: Source): Promise<void> {
    try {
      source.load(await this.server.request('blockhouse/problem', { uri: source.uri }));
      for (const uri of source.problem?.cases.flatMap(it => [it.input_uri, it.answer_uri]) ?? []) {
        if (uri) this.caseFiles.add(vscode.Uri.parse(uri).fsPath);
      }
      this.settle();
    } catch (error) {
      source.error = this.server.obstacle ? undefined : messageOf(error);
    }
  }

  private store(source: Source): Thenable<void> {
    const typed = [...source.drafts].filter(([, draft]) => draft.input || draft.answer);
    return this.storage.update(`drafts ${source.uri}`, typed.length > 0 ? typed : undefined);
  }

  private saveCases(source: Source): Promise<void> {
    return this.inTurn(async () => {
      if (source.drafts.size === 0) return;
      // A case whose files have gone meanwhile is saved as a new one.
      await this.load(source);
      for (const [key, draft] of [...source.drafts]) {
        await this.saveCase(source, key, draft).catch((error: unknown) => (draft.error = messageOf(error)));
      }
      await this.store(source);
    });
  }

  private async saveCase(source: Source, key: string, draft: Draft): Promise<void> {
    const stored = source.stored(key);
    if (!stored && !draft.input && !draft.answer) return;
    const { name } = await this.server.request('blockhouse/saveCase', {
      uri: source.uri,
      name: stored?.name,
      input: draft.input,
      // An empty box is no answer, unless the answer was empty before.
      answer: draft.answer === '' && stored?.answer?.text !== '' ? null : draft.answer,
    });
    await this.load(source);
    source.saved(key, draft, name);
  }

  private async deleteCase(source: Source, id: string): Promise<void> {
    const [stored, draft] = [source.stored(id), source.drafts.get(source.keyOf(id))];
    const question = stored ? `Delete the case ${stored.name} and its files?` : 'Discard this case?';
    const isBlank = !stored && !draft?.input && !draft?.answer;
    if (!isBlank && !(await vscode.window.showWarningMessage(question, { modal: true }, 'Delete'))) return;
    await this.inTurn(async () => {
      const name = source.stored(id)?.name;
      if (name) await this.server.request('blockhouse/deleteCase', { uri: source.uri, name });
      source.forget(id);
      await this.store(source);
      await this.load(source);
    });
  }

  private async showFinding(source: Source, index: number): Promise<vscode.TextEditor | undefined> {
    const finding = source.search?.outcome.findings?.[index];
    if (!finding || !source.problem) return undefined;
    const file = vscode.Uri.joinPath(vscode.Uri.parse(source.problem.folder), finding.file);
    const document = await vscode.workspace.openTextDocument(file);
    const line = document.lineAt(document.validatePosition(new vscode.Position(Math.max(finding.line - 1, 0), 0)));
    // In the indentation there would be no light bulb.
    const start = line.range.start.translate(0, line.firstNonWhitespaceCharacterIndex);
    return vscode.window.showTextDocument(document, { selection: new vscode.Range(start, start) });
  }

  private async repair(source: Source, index: number): Promise<void> {
    const [finding, editor] = [source.search?.outcome.findings?.[index], await this.showFinding(source, index)];
    const edit = finding && editor && (await this.server.quickFix(editor.document.uri, finding));
    if (!edit || !(await vscode.workspace.applyEdit(edit))) {
      throw new Error('The source has changed, or the server has ended, since this repair was found. Explain it again.');
    }
    source.search = undefined;
    this.current = source;
    await this.start(source, 'run');
  }
}
