// The panel: draws each view that the extension sends.

import { render } from 'preact';
import type { Job, Obstacle, SourceView, View } from '../view';
import { CaseCard } from './case';
import { type Act, Button, command, Icon, Message, Pre, Report, send, size, Spinner, time, tone, WORDS } from './parts';
import { Search } from './search';
import { Statement } from './statement';

function Panel({ view: { obstacle, source, listener, hasFolder } }: { view: View }) {
  return (
    <>
      {obstacle && <ObstacleNotice obstacle={obstacle} />}
      {source && obstacle?.kind !== 'untrusted' && <Problem key={source.uri} source={source} />}
      {!source && !obstacle && (
        <div class="welcome">
          <Message text="Open a source to see its cases here." />
          {!hasFolder && <Message text="Open a folder to take problems from Competitive Companion." />}
          {listener && 'port' in listener && <Message text="Or press Competitive Companion's green plus on a problem's page." />}
        </div>
      )}
      {listener && (
        <footer>
          <Icon name={'port' in listener ? 'radio-tower' : 'warning'} />
          <Message text={'port' in listener ? `Taking problems on port ${listener.port}` : `Not taking problems: ${listener.error}`} />
        </footer>
      )}
    </>
  );
}

function ObstacleNotice({ obstacle }: { obstacle: Obstacle }) {
  return (
    <div class="notice" role="alert">
      {obstacle.kind === 'untrusted' ? (
        <>
          <Message text="Blockhouse builds and runs the programs in this folder, so it does nothing until you trust the folder." />
          <Button look="primary" label="Manage trust" onClick={command('workbench.trust.manage')} />
        </>
      ) : (
        <>
          <Message text={obstacle.message} />
          <div class="buttons">
            <Button look="primary" label="Start again" onClick={command('blockhouse.restart')} />
            <Button label="Settings" onClick={command('blockhouse.settings')} />
            <Button label="Log" onClick={command('blockhouse.log')} />
          </div>
        </>
      )}
    </div>
  );
}

function Problem({ source }: { source: SourceView }) {
  const { uri, cases, job, search, statement, time_ms, memory_kib } = source;
  const act: Act = action => send({ ...action, uri });
  const limits = [time_ms && time(time_ms), memory_kib && size(memory_kib)].filter(Boolean);
  return (
    <>
      <div class="top">
        <div class="title"><h1>{source.name}</h1><span class="note">{limits.join(' · ')}</span></div>
        <div class="buttons">
          {source.isHandout ? (
            <>
              <Button look="primary" icon="checklist" label="Check" title="Grade your work (Ctrl+Alt+B)" onClick={command('blockhouse.check')} />
              <Button icon="run-all" label="Run" title="Run all cases" onClick={command('blockhouse.run')} />
            </>
          ) : (
            <>
              <Button look="primary" icon="run-all" label="Run" title="Run all cases (Ctrl+Alt+B)" onClick={command('blockhouse.run')} />
              <Button icon="zap" label="Stress" title="Find the smallest failing input (Ctrl+Alt+S)" onClick={command('blockhouse.stress')} />
            </>
          )}
          <Button icon="lightbulb" label="Explain" title="Find the line at fault (Ctrl+Alt+X)" onClick={command('blockhouse.explain')} />
        </div>
        {job ? <Progress job={job} /> : <Summary source={source} act={act} />}
      </div>
      {source.error && <div class="notice" role="alert"><Message text={source.error} /></div>}
      <RunReport source={source} />
      {statement && <Statement state={statement} act={act} />}
      {search && <Search ended={search} isBusy={!!job} act={act} />}
      {cases.map(view => <CaseCard key={view.id} view={view} act={act} />)}
      <div class="buttons more">
        <Button look="plain" icon="add" label="Add a case" onClick={command('blockhouse.addCase')} />
        {!source.isHandout && <Button look="plain" icon="book" label="Paste the statement" onClick={command('blockhouse.statement')} />}
        {!source.isHandout && <Button look="plain" icon="new-file" label="Brute force, checker…" onClick={command('blockhouse.new')} />}
      </div>
    </>
  );
}

function Progress({ job }: { job: Job }) {
  return (
    <div class="status">
      <div class="words">
        <Spinner />
        <span class="grow" role="progressbar" aria-label={job.command}>{job.message || 'starting'}</span>
        <Button look="icon" icon="debug-stop" label="Stop" onClick={command('blockhouse.stop')} />
      </div>
      <div class="bar"><span class="done" style={{ flex: `0 0 ${100 * (job.fraction ?? 0)}%` }} /></div>
    </div>
  );
}

/** Only verdicts that hold for the source and the cases as they now are count. */
function Summary({ source: { cases, run, search, isLoaded }, act }: { source: SourceView; act: Act }) {
  const stored = cases.filter(it => it.name !== undefined);
  const tones = stored.map(it => (it.isStale ? 'none' : tone(it.verdict)));
  const passed = tones.filter(it => it === 'pass').length;
  const unsure = stored.filter((_, index) => tones[index] === 'unsure');
  const first = stored[tones.indexOf('fail')] ?? unsure.find(it => !it.isUnanswered) ?? unsure[0];
  const outcome = run?.isStale ? undefined : run?.outcome;
  // A run of one case says nothing of the others.
  const overall = outcome?.verdict === 'AC' && run?.command === 'run' && passed < stored.length ? undefined : outcome?.verdict;
  const found = tones.includes('fail') || search?.isStale ? undefined : search?.outcome.counterexample;
  const verdict = found?.verdict ?? first?.verdict ?? overall;
  const words = tone(found?.verdict) === 'fail' ? `Fails on ${found?.failed_case ? `the case ${found.failed_case}` : 'a new input'}`
    : !found && first?.isUnanswered ? `No answer for ${first.name}` : verdict && WORDS[verdict];
  const count = stored.length === 0 ? 'No cases yet' : stored.length === 1 ? '1 case' : `${stored.length} cases`;
  const idle = outcome?.stopped ? 'Stopped' : run?.isStale ? 'Changed since the last run' : isLoaded ? count : '';
  const show = (id: string) => {
    act({ kind: 'fold', id, isOpen: true });
    document.getElementById(`case ${id}`)?.querySelector('button')?.focus();
  };
  return (
    <div class="status">
      <div class="words" role="status">
        {verdict && <Icon name={{ pass: 'pass-filled pass', fail: 'error fail', unsure: 'question unsure', none: '' }[tone(verdict)]} />}
        {verdict ? <strong class={`grow ${tone(verdict)}`}>{words}</strong> : <span class="grow note">{idle}</span>}
        {tones.some(it => it !== 'none') && <span class="note">{passed} of {stored.length} passed</span>}
        {first && stored.length > 5 && <Button look="icon" icon="arrow-down" label="Go to the case" onClick={() => show(first.id)} />}
      </div>
      <div class={`bar ${tones.length > 40 ? '' : 'spaced'}`}>{tones.map(it => <span class={it} />)}</div>
    </div>
  );
}

/** What the cases' cards do not tell: a compile error, an error that ended the run, or the feedback of `check`. */
function RunReport({ source: { run, cases } }: { source: SourceView }) {
  if (!run || run.outcome.stopped) return null;
  const { verdict, message, compile_log, report } = run.outcome;
  if (run.command === 'run' && verdict && (verdict === 'AC' || cases.some(it => it.verdict === verdict)) && !compile_log) return null;
  if (run.isStale && !compile_log && run.command === 'run') return null;
  return (
    <section class={`card ${tone(verdict)} ${run.isStale ? 'stale' : ''}`} aria-label="Outcome">
      <div class="body">
        {compile_log ? <Pre label="Compile log" text={compile_log} look="report" /> : (
          <>
            <Message text={message} look={`result ${tone(verdict)}`} />
            <Report text={report} isOpen={run.command === 'check'} />
          </>
        )}
      </div>
    </section>
  );
}

const root = document.querySelector('main')!;
let focused: number | undefined;
window.addEventListener('message', ({ data: view }: MessageEvent<View>) => {
  const active = document.activeElement;
  render(<Panel view={view} />, root);
  // A new case's card loses the keyboard when it moves to its place among the others.
  if (active instanceof HTMLTextAreaElement && active !== document.activeElement && document.hasFocus()) active.focus();
  const element = view.focus && view.focus.serial !== focused && document.getElementById(view.focus.id);
  if (!element) return;
  focused = view.focus?.serial;
  element.focus();
});
window.addEventListener('blur', () => send({ kind: 'focus', hasFocus: false }));
window.addEventListener('focus', () => {
  send({ kind: 'focus', hasFocus: true });
  if (document.activeElement === document.body) document.querySelector('button')?.focus({ preventScroll: true });
});
send({ kind: 'focus', hasFocus: document.hasFocus() });
send({ kind: 'ready' });
