// What `blockhouse lsp` adds to the Language Server Protocol, for the panel.
//
// `uri` is always a source file's. A request that cannot be served fails with a message for the user: the cause, and
// on a second line the way out. Field names are those of `--json`, and an absent field may also be null.

export type Verdict = 'AC' | 'WA' | 'TLE' | 'MLE' | 'OLE' | 'RE' | 'CE' | 'JE' | 'SKIP' | 'UNKNOWN';

/** The start of a text, of at most 16 KiB. */
export interface Head {
  text: string;
  /** The size of the whole. */
  bytes: number;
  /** Whether `text` is only a part. */
  cut: boolean;
}

export interface Case {
  name: string;
  /** With the arguments and files, if it has any. */
  input: Head;
  answer?: Head | null;
  /** The URIs of its files, where those are ordinary files. */
  input_uri?: string | null;
  answer_uri?: string | null;
  /** Why it cannot be changed or deleted here, such as that it lies in a file of CPH's. */
  read_only?: string | null;
}

export interface Problem {
  /** The URI of the folder that the names of files start from. */
  folder: string;
  /** Empty, and no error, for a source that has none yet. */
  cases: Case[];
  /** In a teacher's handout, `blockhouse.check` is the main command. */
  handout: boolean;
  /** What the source is if it is no solution. A `tool` is a checker, an interactor, a generator or a validator. */
  role?: 'reference' | 'tool' | null;
  time_ms?: number | null;
  memory_kib?: number | null;
}

/** A row of a diff. A `gap` says what is left out. */
export type Row =
  | { same: { line: number; text: string } }
  | { answer: { line: number; text: string } }
  | { output: { line: number; text: string } }
  | { gap: string };

export interface Turn {
  from: 'solution' | 'interactor' | 'gap';
  text: string;
}

export interface CaseResult {
  name: string;
  verdict: Verdict;
  message: string;
  /** It ran within the limits, and only the lack of an answer keeps it from a verdict. */
  unanswered: boolean;
  cpu_ms: number;
  memory_kib: number;
  output?: Head | null;
  stderr?: Head | null;
  diff?: Row[] | null;
  hints?: string[] | null;
  /** Of an interactive case. */
  transcript?: Turn[] | null;
}

export interface Counterexample {
  verdict: Verdict;
  message: string;
  /** With the arguments and files, if it has any. */
  input: Head;
  answer?: Head | null;
  output?: Head | null;
  /** False unless the user's spec or validator passed the input. */
  checked: boolean;
  transcript?: Turn[] | null;
  /** The stored case that failed. The input is that case's, or a smaller one. */
  failed_case?: string | null;
  /** Why the input may be at fault, as the terminal says it. */
  doubts: string[];
}

export interface Finding {
  /** A `repair` is also a quick fix at its line. */
  kind: 'repair' | 'sanitizer' | 'diagnostic' | 'suspect';
  /** Relative to the problem's folder. */
  file: string;
  /** From 1. */
  line: number;
  message: string;
  weak?: boolean | null;
  before?: string | null;
  after?: string | null;
}

/**
 * `workspace/executeCommand` starts a job as `blockhouse.run` and so on, with the arguments `[uri, JobOptions?]`, and
 * answers when it has ended. A source has one job at a time: a new one stops the last, whose `end` comes first.
 */
export type Command = 'run' | 'stress' | 'explain' | 'check';

export interface JobOptions {
  /** In `run`: the names of the only cases to run. */
  cases?: string[];
  /** In `run` and `stress`: as `--debug`. */
  debug?: boolean;
  /** In `stress` and `explain`: as `--for`. */
  seconds?: number;
}

export interface Outcome {
  /** As the terminal shows it. Absent if the job was stopped before it had one, or could not go on. */
  verdict?: Verdict | null;
  /** One line: why the verdict, the search's claim, the points of `check`, or else the error. */
  message: string;
  stopped?: boolean | null;
  /** A document has been edited since, so this is about the text that was saved. */
  outdated?: boolean | null;
  /** What the command prints in a terminal, with its notes and warnings and without colour. */
  report: string;
  /** All that the compiler said, if the verdict is CE. */
  compile_log?: string | null;
  counterexample?: Counterexample | null;
  findings?: Finding[] | null;
}

/** Every job sends these, whether a command, a code lens or a save started it. */
export type JobEvent = { uri: string } & (
  | { kind: 'begin'; command: Command; cases?: string[] | null }
  /** A few a second at most. `message` has the words of a terminal's progress line, and so a search's count. */
  | { kind: 'progress'; message: string; done?: number | null; total?: number | null }
  /** In `run`, as each case is judged. A later result for the same case replaces an earlier one. */
  | { kind: 'case'; result: CaseResult }
  | { kind: 'end'; outcome: Outcome }
);

/** Each request's parameters and result. */
export interface Requests {
  'blockhouse/problem': [{ uri: string }, Problem];
  /** With no `name`, a new case as by `cases add`. A null `answer` means that the case has no answer file. */
  'blockhouse/saveCase': [{ uri: string; name?: string; input: string; answer: string | null }, { name: string }];
  'blockhouse/deleteCase': [{ uri: string; name: string }, null];
  /** Saves the whole of the source's last counterexample as a case, as `--save` does. */
  'blockhouse/keep': [{ uri: string }, { name: string }];
  /** Ends the source's job as Ctrl-C does, so a search still gives its best so far. */
  'blockhouse/stop': [{ uri: string }, null];
  /** As `statement`. `text` is HTML or plain text, and `report` says what was read of it. */
  'blockhouse/statement': [{ uri: string; text: string }, { report: string }];
  /**
   * As `listen` in the folder of this URI, on the first free port, until the server ends. A second request moves it.
   * `template` is as `--template`. Where there is no template at all, a source starts as an empty file in `language`.
   */
  'blockhouse/listen': [{ folder: string; template?: string; language: string; port?: number }, { port: number; bookmarklet: string }];
}

export interface Notifications {
  'blockhouse/job': JobEvent;
  /** The listener has saved a problem, whose `source` is a URI; or a statement, whose path is the `name`. */
  'blockhouse/received': { name: string; source?: string | null };
}

/** `initializationOptions`. */
export interface Settings {
  runOnSave: boolean;
  /** The client shows each job's outcome, so the server need not. */
  panel: boolean;
}
