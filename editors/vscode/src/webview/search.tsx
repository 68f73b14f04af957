// What Stress and Explain have found.

import { useEffect } from 'preact/hooks';
import type { Finding } from '../protocol';
import type { Ended } from '../view';
import { type Act, Badge, Button, command, Conversation, Line, Message, Pre, Report, Text, tone } from './parts';

export function Search({ ended, isBusy, act }: { ended: Ended; isBusy: boolean; act: Act }) {
  const { verdict, message, counterexample, findings, report, compile_log } = ended.outcome;
  const title = ended.command === 'stress' ? 'Stress' : 'Explain';
  const hasBetter = !!findings?.some(it => !it.weak);
  const boxes = (isWeak: boolean) =>
    findings?.map((finding, index) => !!finding.weak === isWeak && <FindingBox finding={finding} index={index} act={act} />);
  useEffect(() => {
    if (!(document.activeElement instanceof HTMLTextAreaElement)) window.scrollTo(0, 0);
  }, [report]);
  return (
    <section class={`card ${tone(verdict)} ${ended.isStale ? 'stale' : ''}`} aria-label={title}>
      <header>
        <h2>
          {title}
          {verdict && <Badge verdict={verdict} />}
          {ended.outcome.stopped && <span class="note">stopped</span>}
          {ended.isStale && <span class="note">before your last edit</span>}
        </h2>
        {ended.isFolded && <Button look="icon" icon="unfold" label="Unfold" onClick={() => act({ kind: 'unfoldSearch' })} />}
        <Button look="icon" icon="close" label="Close" onClick={() => act({ kind: 'closeSearch' })} />
      </header>
      <div class="body" hidden={ended.isFolded}>
        {counterexample?.failed_case && <Message text={`The stored case \`${counterexample.failed_case}\` fails.`} />}
        <Message text={counterexample?.message || message} look={`result ${tone(verdict)}`} />
        {compile_log && <Pre label="Compile log" text={compile_log} look="report" />}
        {boxes(!hasBetter)}
        {counterexample && (
          <>
            <Text label="Smallest failing input" head={counterexample.input} />
            <div class="pair">
              {counterexample.answer && <Text label="Answer" head={counterexample.answer} />}
              {counterexample.output && !counterexample.transcript && <Text label="Output" head={counterexample.output} />}
            </div>
            {counterexample.transcript && <Conversation turns={counterexample.transcript} />}
            {counterexample.doubts.map(doubt => <Message look="unsure" text={doubt} />)}
            {!counterexample.checked && !counterexample.doubts.some(it => it.startsWith('unchecked:')) && (
              <Message look="unsure" text="unchecked: see that the statement allows this input" />
            )}
            <div class="buttons">
              <Button icon={ended.keptAs ? 'check' : 'add'} label={ended.keptAs ? `Kept as ${ended.keptAs}` : 'Keep as a case'}
                disabled={!!ended.keptAs} onClick={() => act({ kind: 'keep' })} />
              {ended.command === 'stress' && (
                <Button look="primary" icon="lightbulb" label="Explain it" disabled={isBusy} onClick={command('blockhouse.explain')} />
              )}
            </div>
          </>
        )}
        {hasBetter && findings?.some(it => it.weak) && <details><summary>Weaker guesses</summary>{boxes(true)}</details>}
        <Report text={report} isOpen={!counterexample && !compile_log} />
      </div>
    </section>
  );
}

function FindingBox({ finding, index, act }: { finding: Finding; index: number; act: Act }) {
  const lines = [finding.before, finding.after].map(text => text?.trimEnd().split(/\r?\n/) ?? []);
  const indent = Math.min(...lines.flat().filter(line => line.trim()).map(line => line.search(/\S/)));
  const isGuess = finding.weak || finding.kind === 'suspect';
  return (
    <div class="finding">
      <div>
        <Button look="plain" icon={isGuess ? 'question' : 'lightbulb'} label={`${finding.file}:${finding.line}`}
          onClick={() => act({ kind: 'showFinding', index })} />
      </div>
      <Message text={finding.message} />
      {finding.before != null && (
        <div class="text diff wrapped" role="group" aria-label="Change">
          {lines[0]?.map(line => <Line kind="removed" text={line.slice(indent)} />)}
          {lines[1]?.map(line => <Line kind="added" text={line.slice(indent)} />)}
        </div>
      )}
      {finding.kind === 'repair' && (
        <div class="buttons">
          <Button look="primary" icon="wand" label="Apply and run" onClick={() => act({ kind: 'repair', index })} />
        </div>
      )}
    </div>
  );
}
