// All that is known of one source: its cases, what has been typed into them, and what its jobs have found. No I/O.

import { randomUUID } from 'node:crypto';
import type { Case, CaseResult, JobEvent, Problem } from './protocol';
import type { CaseView, Draft, Ended, Job, SourceView } from './view';

/** How many of the cases that have not passed are unfolded without being asked. */
const UNFOLDED = 3;

const textsOf = (it?: Case) => JSON.stringify([it?.input, it?.answer]);

export class Source {
  problem?: Problem;
  error?: string;
  job?: Job;
  run?: Ended;
  search?: Ended;
  statement: SourceView['statement'];
  /** By a case's name, or by its id while it has none. */
  readonly drafts: Map<string, Draft>;
  /** Whether the user has unfolded a case, by the same key. */
  private readonly unfolded = new Map<string, boolean>();
  /** The names that new cases have got. A card keeps its id, and so the cursor, when its case is saved. */
  private readonly names = new Map<string, string>();
  private readonly results = new Map<string, { result: CaseResult; begun: number; isStale: boolean }>();
  /** Whether a case is part of the run under way and has no result yet. */
  private awaits: (name: string) => boolean = () => false;
  private begun = 0;
  private isEditedSinceBegin = false;

  constructor(readonly uri: string, private readonly name: string, drafts: [string, Draft][]) {
    this.drafts = new Map(drafts);
  }

  keyOf(id: string): string {
    return this.names.get(id) ?? id;
  }

  stored(id: string): Case | undefined {
    return this.problem?.cases.find(it => it.name === this.keyOf(id));
  }

  /** The case that holds the counterexample, if one does. */
  keptAs(): string | undefined {
    const input = this.search?.outcome.counterexample?.input;
    const holds = (it: Case) => it.name === this.search?.keptAs || (input?.cut === false && it.input.text === input.text);
    return this.problem?.cases.find(holds)?.name;
  }

  /** Gives the id of a new, empty case. */
  add(): string {
    const id = randomUUID();
    this.drafts.set(id, { input: '', answer: '' });
    return id;
  }

  edit(id: string, draft: Draft): void {
    this.drafts.set(this.keyOf(id), draft);
    this.fold(id, true);
  }

  fold(id: string, isOpen: boolean): void {
    this.unfolded.set(this.keyOf(id), isOpen);
  }

  /** `draft` is now in the case `name`. What has been typed meanwhile remains a draft. */
  saved(key: string, draft: Draft, name: string): void {
    const latest = this.drafts.get(key);
    this.drafts.delete(key);
    if (latest && latest !== draft) this.drafts.set(name, latest);
    if (key !== name) this.names.set(key, name);
    this.unfolded.set(name, this.unfolded.get(key) ?? true);
  }

  forget(id: string): void {
    this.drafts.delete(this.keyOf(id));
    this.unfolded.delete(this.keyOf(id));
    this.names.delete(id);
  }

  /** A verdict goes when its case changes. */
  load(problem: Problem): void {
    const before = new Map(this.problem?.cases.map(it => [it.name, textsOf(it)]));
    const after = new Map(problem.cases.map(it => [it.name, textsOf(it)]));
    const changed = [...before.keys(), ...after.keys()].filter(name => before.get(name) !== after.get(name));
    for (const name of changed) if (before.has(name)) this.results.delete(name);
    if (this.run && changed.some(name => !this.results.has(name))) this.run.isStale = true;
    for (const [id, name] of this.names) if (before.has(name) && !after.has(name)) this.names.delete(id);
    [this.problem, this.error] = [problem, undefined];
  }

  /** A file changed at that time, so nothing holds that was found by a job which had begun by then. */
  edited(time = Infinity): void {
    this.isEditedSinceBegin ||= this.begun < time;
    for (const it of [...this.results.values(), this.run, this.search]) if (it && it.begun < time) it.isStale = true;
  }

  hear(event: JobEvent): void {
    switch (event.kind) {
      case 'begin':
        this.job = { command: event.command, message: '' };
        [this.begun, this.isEditedSinceBegin] = [Date.now(), false];
        if (this.statement?.report !== undefined) this.statement = undefined;
        if (this.search) this.search.isFolded = this.search.isStale || event.command !== 'explain';
        if (event.command === 'run') this.beginRun(event.cases ?? []);
        else if (event.command === 'stress') this.search = undefined;
        break;
      case 'progress': {
        const fraction = event.total ? (event.done ?? 0) / event.total : undefined;
        this.job &&= { ...this.job, message: event.message, fraction };
        break;
      }
      case 'case':
        this.results.set(event.result.name, { result: event.result, begun: this.begun, isStale: this.isEditedSinceBegin });
        break;
      case 'end': {
        if (!this.job) break;
        if (event.outcome.outdated) this.edited();
        const { command } = this.job;
        const ended = { command, outcome: event.outcome, begun: this.begun, isStale: this.isEditedSinceBegin };
        this[command === 'run' || command === 'check' ? 'run' : 'search'] = ended;
        // With no verdict, and not by the user's stop, the server has disowned the run: its files may have changed.
        const isVoid = command === 'run' && !event.outcome.verdict && !event.outcome.stopped;
        for (const name of this.results.keys()) if (isVoid || this.awaits(name)) this.results.delete(name);
        [this.job, this.awaits] = [undefined, () => false];
      }
    }
  }

  /** The old results stay until they are replaced, so that the cards do not jump. */
  private beginRun(only: string[]): void {
    const isChosen = (name: string) => only.length === 0 || only.includes(name);
    const earlier = new Map(this.results);
    this.awaits = name => isChosen(name) && this.results.get(name) === earlier.get(name);
    for (const [name, isOpen] of this.unfolded) if (!isOpen && isChosen(name)) this.unfolded.delete(name);
  }

  view(): SourceView {
    const ids = new Map([...this.names].map(([id, name]) => [name, id]));
    let room = UNFOLDED;
    const card = (key: string, stored?: Case): CaseView => {
      const [{ result, isStale } = {}, draft] = [stored && this.results.get(key), this.drafts.get(key)];
      const isRunning = !!stored && this.awaits(key);
      const isOpen = this.unfolded.get(key) ?? (!!draft || (result?.verdict !== 'AC' && room-- > 0));
      return {
        id: ids.get(key) ?? key,
        name: stored?.name,
        verdict: result?.verdict,
        isUnanswered: !!result?.unanswered,
        cpu_ms: result?.cpu_ms,
        memory_kib: result?.memory_kib,
        isStale: !!result && (!!isStale || isRunning || !!draft),
        isRunning,
        readOnly: stored?.read_only ?? undefined,
        body: isOpen ? { stored, draft, result } : undefined,
      };
    };
    const { uri, name, problem, error, job, run, search, statement } = this;
    const unsaved = [...this.drafts.keys()].filter(key => !this.stored(key));
    return {
      ...{ uri, name, error, job, run, statement },
      search: search && { ...search, keptAs: this.keptAs() },
      isLoaded: !!problem,
      isHandout: !!problem?.handout,
      time_ms: problem?.time_ms ?? undefined,
      memory_kib: problem?.memory_kib ?? undefined,
      cases: [...(problem?.cases ?? []).map(it => card(it.name, it)), ...unsaved.map(key => card(key))],
    };
  }
}
