// The pieces that the panel's sections are made of. Every text goes in as a text node.

import type { ComponentChildren } from 'preact';
import type { Head, Row, Turn, Verdict } from '../protocol';
import type { Action, BUTTONS, SourceAction } from '../view';

declare function acquireVsCodeApi(): { postMessage(action: Action): void };
const editor = acquireVsCodeApi();

export const send = (action: Action) => editor.postMessage(action);
export const command = (name: (typeof BUTTONS)[number]) => () => send({ kind: 'command', command: name });
export type Act = (action: SourceAction) => void;

export const WORDS: Record<Verdict, string> = {
  AC: 'Accepted',
  WA: 'Wrong answer',
  TLE: 'Time limit exceeded',
  MLE: 'Memory limit exceeded',
  OLE: 'Output limit exceeded',
  RE: 'Run-time error',
  CE: 'Compile error',
  JE: 'Judge error',
  SKIP: 'Skipped',
  UNKNOWN: 'Not known to be right or wrong',
};

/** JE, SKIP and UNKNOWN are neither a pass nor a failure. */
export function tone(verdict?: Verdict | null): 'pass' | 'fail' | 'unsure' | 'none' {
  if (!verdict) return 'none';
  return verdict === 'AC' ? 'pass' : ['JE', 'SKIP', 'UNKNOWN'].includes(verdict) ? 'unsure' : 'fail';
}

const short = (value: number) => String(Number(value.toFixed(value < 10 ? 1 : 0)));
export const time = (ms: number) => (ms < 1000 ? `${short(ms)} ms` : `${Number((ms / 1000).toFixed(2))} s`);
export const size = (kib: number) => (kib < 1024 ? `${short(kib)} KiB` : `${short(kib / 1024)} MiB`);

/** Control characters, which would show as nothing, are spelled out. */
function visible(text: string): string {
  const spelled = (letter: string) => `\\x${letter.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return text.replace(/\r?\n$/, '').replace(/(?!\r\n)[\0-\b\v-\x1f]/g, spelled);
}

export const Icon = ({ name }: { name: string }) => <i class={`codicon codicon-${name}`} aria-hidden="true" />;
export const Spinner = () => <Icon name="loading codicon-modifier-spin" />;

interface ButtonProps {
  label: string;
  icon?: string;
  look?: 'primary' | 'secondary' | 'plain' | 'icon';
  title?: string;
  disabled?: boolean;
  onClick: () => void;
}

export function Button({ label, icon, look = 'secondary', title, disabled, onClick }: ButtonProps) {
  return (
    <button class={look} aria-label={label} title={title ?? label} disabled={disabled} onClick={onClick}>
      {icon && <Icon name={icon} />}
      {look !== 'icon' && <span>{label}</span>}
    </button>
  );
}

export function Badge({ verdict, isUnanswered }: { verdict: Verdict; isUnanswered?: boolean }) {
  if (isUnanswered) return <span class="badge unsure">no answer</span>;
  return <span class={`badge ${tone(verdict)}`} title={WORDS[verdict]}>{verdict === 'UNKNOWN' ? '?' : verdict}</span>;
}

/** A message of Blockhouse's, in which backticks mark code. */
export function Message({ text, look = '' }: { text: string; look?: string }) {
  const parts = visible(text).split(/`([^`\n]+)`/);
  return <p class={`message ${look}`}>{parts.map((part, index) => (index % 2 ? <code>{part}</code> : part))}</p>;
}

export function Field({ label, tools, children }: { label: string; tools?: ComponentChildren; children: ComponentChildren }) {
  return (
    <div class="field">
      <div class="label"><span>{label}</span>{tools}</div>
      {children}
    </div>
  );
}

export function Pre({ label, text, look = '' }: { label: string; text: string; look?: string }) {
  return <pre class={`text ${look}`} tabIndex={0} role="group" aria-label={label}>{visible(text)}</pre>;
}

export function Text({ label, head, tools }: { label: string; head: Head; tools?: ComponentChildren }) {
  const copy = () => void navigator.clipboard.writeText(head.text);
  const whole = head.cut
    ? <span class="note">the start of {size(head.bytes / 1024)}</span>
    : <Button look="icon" icon="copy" label={`Copy the ${label.toLowerCase()}`} onClick={copy} />;
  return <Field label={label} tools={<>{whole}{tools}</>}><Pre label={label} text={head.text} /></Field>;
}

export function Line({ kind, number, text }: { kind: 'same' | 'removed' | 'added'; number?: number; text: string }) {
  return (
    <div class={`line ${kind}`}>
      <span class="sign">{{ same: '', removed: '−', added: '+' }[kind]}</span>
      {number !== undefined && <span class="number">{number}</span>}
      <span>{visible(text)}</span>
    </div>
  );
}

export function Diff({ rows }: { rows: Row[] }) {
  const line = (row: Row) => {
    if ('gap' in row) return <div class="line gap">{row.gap}</div>;
    const [kind, it] =
      'same' in row ? ['same' as const, row.same] : 'answer' in row ? ['removed' as const, row.answer] : ['added' as const, row.output];
    return <Line kind={kind} number={it.line} text={it.text} />;
  };
  return (
    <Field label="Difference" tools={<span class="note">− answer, + output</span>}>
      <div class="text diff" tabIndex={0} role="group" aria-label="Difference">{rows.map(line)}</div>
    </Field>
  );
}

export function Conversation({ turns }: { turns: Turn[] }) {
  const speakers = { solution: 'you', interactor: 'judge', gap: '' };
  return (
    <Field label="Conversation">
      <div class="text diff" tabIndex={0} role="group" aria-label="Conversation">
        {turns.map(({ from, text }) => (
          <div class={`line ${from}`}><span class="speaker">{speakers[from]}</span><span>{text.trimEnd()}</span></div>
        ))}
      </div>
    </Field>
  );
}

export function Report({ text, isOpen }: { text: string; isOpen?: boolean }) {
  if (!text.trim()) return null;
  return <details open={isOpen}><summary>Full report</summary><Pre label="Report" text={text} look="report" /></details>;
}
