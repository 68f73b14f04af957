// A case's card: its verdict, its texts to edit, and what the program did.

import { useMemo, useState } from 'preact/hooks';
import type { CaseResult, Head } from '../protocol';
import type { CaseView, Draft } from '../view';
import { type Act, Badge, Button, Conversation, Diff, Field, Icon, Message, size, Text, time, tone } from './parts';

const MOST_ROWS = 10;

/** Of hundreds of cards, only those that have changed are drawn again. */
export function CaseCard({ view, act }: { view: CaseView; act: Act }) {
  return useMemo(() => <Card view={view} act={act} />, [JSON.stringify(view)]);
}

function Card({ view, act }: { view: CaseView; act: Act }) {
  const { id, name = 'New case', verdict, body, readOnly } = view;
  const figures = body?.draft ? ['not saved'] : view.memory_kib ? [time(view.cpu_ms ?? 0), size(view.memory_kib)] : [];
  const leave = (event: FocusEvent & { currentTarget: HTMLElement }) => {
    if (!event.currentTarget.contains(event.relatedTarget as Node | null)) act({ kind: 'saveCases' });
  };
  return (
    <section class={`card case ${tone(verdict)} ${view.isStale ? 'stale' : ''}`} id={`case ${id}`} aria-label={`Case ${name}`} onFocusOut={leave}>
      <header>
        <button class="fold" aria-expanded={!!body} onClick={() => act({ kind: 'fold', id, isOpen: !body })}>
          <Icon name={body ? 'chevron-down' : 'chevron-right'} />
          <span class="name" title={name}>{name}</span>
          {view.isRunning && !verdict ? <Icon name="ellipsis" /> : verdict && <Badge verdict={verdict} isUnanswered={view.isUnanswered} />}
          <span class="note figures">{figures.map(it => <span>{it}</span>)}</span>
        </button>
        <Button look="icon" icon="play" label="Run this case" onClick={() => act({ kind: 'runCase', id })} />
        {readOnly && !body?.draft
          ? <span class="lock" role="img" title={readOnly} aria-label={readOnly}><Icon name="lock-small" /></span>
          : <Button look="icon" icon="trash" label="Delete this case" onClick={() => act({ kind: 'deleteCase', id })} />}
      </header>
      {body && (
        <div class="body">
          {body.result?.message && <Message text={body.result.message} look={`result ${tone(verdict)}`} />}
          {body.draft?.error && <Message text={`Not saved: ${body.draft.error}`} look="fail" />}
          <Texts id={id} stored={body.stored} draft={body.draft} result={body.result} act={act} />
          {body.result && <Remarks result={body.result} />}
        </div>
      )}
    </section>
  );
}

/** With LF, as a box gives it back, and without the end of its last line, which saving puts back. An empty last line keeps it. */
const inBox = (head?: Head | null) => head?.text.replaceAll('\r\n', '\n').replace(/(?<=[^\r\n])\n$/, '') ?? '';

function Texts({ id, stored, draft, result, act }: NonNullable<CaseView['body']> & { id: string; act: Act }) {
  // While a box has the keyboard it is ahead of the view, which must not take back what was typed.
  const [typed, setTyped] = useState<Draft>();
  const texts = typed ?? draft ?? { input: inBox(stored?.input), answer: inBox(stored?.answer) };

  const field = (part: 'input' | 'answer', label: string, placeholder?: string) => {
    const file = `${part}_uri` as const;
    const open = stored?.[file] && (
      <Button look="icon" icon="go-to-file" label={`Open the ${part}'s file`} onClick={() => act({ kind: 'openCase', id, part: file })} />
    );
    if (stored?.read_only) return stored[part] && <Text label={label} head={stored[part]} tools={open} />;
    const type = (value: string) => {
      const next = { input: texts.input, answer: texts.answer, [part]: value };
      setTyped(next);
      act({ kind: 'edit', id, draft: next });
    };
    const keys = (event: KeyboardEvent) => {
      if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) act({ kind: 'runCase', id });
      if (event.key === 's' && (event.ctrlKey || event.metaKey) && !event.altKey) act({ kind: 'saveCases' });
    };
    return (
      <Field label={label} tools={open}>
        <textarea class="text" id={`${part} ${id}`} aria-label={label} placeholder={placeholder} value={texts[part]} wrap="off"
          rows={Math.min(texts[part].split('\n').length, MOST_ROWS)} spellcheck={false} onKeyDown={keys}
          onInput={event => type(event.currentTarget.value)} />
      </Field>
    );
  };

  const leave = (event: FocusEvent & { currentTarget: HTMLElement }) => {
    if (!(event.relatedTarget instanceof HTMLTextAreaElement && event.currentTarget.contains(event.relatedTarget))) setTyped(undefined);
  };
  return (
    <div class="texts" onFocusOut={leave}>
      {field('input', 'Input')}
      <div class="pair">
        {field('answer', 'Answer', 'not known')}
        {result?.output && !result.transcript && <div class="result"><Text label="Output" head={result.output} /></div>}
      </div>
    </div>
  );
}

function Remarks({ result: { diff, transcript, stderr, hints } }: { result: CaseResult }) {
  return (
    <div class="result texts">
      {!!diff?.length && <Diff rows={diff} />}
      {transcript && <Conversation turns={transcript} />}
      {stderr?.text && <Text label="Error output" head={stderr} />}
      {hints?.map(hint => <Message text={`Hint: ${hint}`} />)}
    </div>
  );
}
