// What the extension and its panel say to each other. The panel draws a `View`, and keeps nothing that could be lost.

import type { Case, CaseResult, Command, Outcome, Verdict } from './protocol';

export type Obstacle = { kind: 'untrusted' } | { kind: 'failed'; message: string };

/** What has been typed into a case and is not yet in its files. */
export interface Draft {
  input: string;
  answer: string;
  /** Why it could not be saved. */
  error?: string;
}

export interface CaseView {
  /** The case's name, or what stood for it before it had one. */
  id: string;
  /** Absent until it is saved. */
  name?: string;
  verdict?: Verdict;
  isUnanswered: boolean;
  cpu_ms?: number;
  memory_kib?: number;
  /** The source has changed since the verdict, or the case is being run again. */
  isStale: boolean;
  isRunning: boolean;
  readOnly?: string;
  /** Only while it is unfolded. */
  body?: { stored?: Case; draft?: Draft; result?: CaseResult };
}

export interface Job {
  command: Command;
  message: string;
  fraction?: number;
}

export interface Ended {
  command: Command;
  outcome: Outcome;
  /** When it began, as `Date.now()`. */
  begun: number;
  /** The problem's files have changed since. */
  isStale: boolean;
  /** A later job needs the room. */
  isFolded?: boolean;
  /** The case that its counterexample has become. */
  keptAs?: string;
}

export interface SourceView {
  uri: string;
  name: string;
  isLoaded: boolean;
  isHandout: boolean;
  time_ms?: number;
  memory_kib?: number;
  /** Why the cases could not be listed. */
  error?: string;
  cases: CaseView[];
  job?: Job;
  /** The last `run` or `check`. */
  run?: Ended;
  /** The last `stress` or `explain`. */
  search?: Ended;
  /** While the box for the statement is open. */
  statement?: { isSaving?: boolean; report?: string; error?: string };
}

export interface View {
  obstacle?: Obstacle;
  source?: SourceView;
  listener?: { port: number } | { error: string };
  hasFolder: boolean;
  /** The element to focus. `serial` grows with each request. */
  focus?: { id: string; serial: number };
}

/** The commands that the panel's buttons may run. */
export const BUTTONS = [
  'blockhouse.run',
  'blockhouse.stress',
  'blockhouse.explain',
  'blockhouse.check',
  'blockhouse.stop',
  'blockhouse.addCase',
  'blockhouse.statement',
  'blockhouse.bookmarklet',
  'blockhouse.new',
  'blockhouse.settings',
  'blockhouse.log',
  'blockhouse.restart',
  'workbench.trust.manage',
] as const;

export type SourceAction =
  | { kind: 'edit'; id: string; draft: Draft }
  | { kind: 'fold'; id: string; isOpen: boolean }
  | { kind: 'runCase' | 'deleteCase'; id: string }
  | { kind: 'openCase'; id: string; part: 'input_uri' | 'answer_uri' }
  | { kind: 'showFinding' | 'repair'; index: number }
  | { kind: 'saveStatement'; text: string }
  | { kind: 'saveCases' | 'keep' | 'unfoldSearch' | 'closeSearch' | 'closeStatement' };

export type Action =
  | { kind: 'ready' }
  /** The editor's key bindings cannot tell by themselves that a webview has the keyboard. */
  | { kind: 'focus'; hasFocus: boolean }
  | { kind: 'command'; command: (typeof BUTTONS)[number] }
  | (SourceAction & { uri: string });
