// The box that a statement is pasted into.

import type { SourceView } from '../view';
import { type Act, Button, command, Message, Pre, Spinner } from './parts';

export function Statement({ state, act }: { state: NonNullable<SourceView['statement']>; act: Act }) {
  // The clipboard's HTML has the formulas, which its plain text garbles. It goes to the server, and never into this page.
  const paste = (event: ClipboardEvent) => {
    event.preventDefault();
    const [html = '', plain = ''] = ['text/html', 'text/plain'].map(type => event.clipboardData?.getData(type));
    // What is copied in an editor has HTML too, but only for its colours.
    const text = event.clipboardData?.types.includes('vscode-editor-data') ? plain : html || plain;
    if (text.trim()) act({ kind: 'saveStatement', text });
  };
  return (
    <section class="card" aria-label="Statement">
      <header>
        <h2>Statement {state.isSaving && <Spinner />}</h2>
        <Button look="icon" icon="close" label="Close" onClick={() => act({ kind: 'closeStatement' })} />
      </header>
      <div class="body">
        {state.report !== undefined ? <Pre label="What was read" text={state.report} look="report" /> : (
          <>
            <Message text="Select the problem in your browser, copy it, and paste it here. Stress then knows which inputs are allowed." />
            <textarea class="text paste" id="statement" aria-label="Paste the statement" placeholder="Paste here" rows={2}
              onPaste={paste} onInput={event => (event.currentTarget.value = '')} />
            {state.error && <Message text={state.error} look="fail" />}
            <Button look="plain" icon="bookmark" label="Or copy a bookmarklet that does it" onClick={command('blockhouse.bookmarklet')} />
          </>
        )}
      </div>
    </section>
  );
}
