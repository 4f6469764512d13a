import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../../server/src/base/text';
import type { Tried } from '../../../server/src/protocol';
import { duration } from '../../../server/src/eval/results/view/wording';
import { host } from '../host';
import { asExpected } from '../case-edits';
import { ActionButton } from '../parts/action-button';
import { ActualCalls } from '../parts/call';
import { EditButton } from '../parts/edit-button';
import { RefusalNotice } from '../parts/refused';
import { Working } from '../parts/working';
import '../styles/calls.css';
import type { ViewProps } from '../view';
import { Raw } from './exchange';
import { Problems } from './trial';

export function TryView(props: ViewProps): VNode {
  const { state } = props;
  const { trying } = state;
  const [draft, setDraft] = useState<string>();
  const text = draft ?? trying?.user ?? '';
  const canSend = text.trim() !== '' && trying?.type !== 'asking';
  const send = (event: Event): void => {
    event.preventDefault();
    if (canSend) host.send({ type: 'try', user: text.trim() });
  };
  return (
    <div class="calls-page">
      <h1 tabIndex={-1}>Try it</h1>
      <p class="muted">Ask as a user would, and see which call the model makes. No tool is executed.</p>
      <form class="try-form" onSubmit={send}>
        <textarea
          aria-label="Request"
          placeholder="Type a request"
          rows={3}
          value={text}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) send(event);
          }}
        />
        <div class="call-bar">
          <span class="muted">Enter sends. Shift+Enter adds a line.</span>
          <button class="primary" type="submit" aria-disabled={!canSend}>
            Send
          </button>
        </div>
      </form>
      <div aria-live="polite">
        {trying?.type === 'asking' && <Working progress={{ message: 'Asking the model…' }} />}
        {trying?.type === 'refused' && <RefusalNotice refusal={trying.refusal} />}
        {trying?.type === 'answered' && (
          <Answer {...props} user={trying.user} tried={trying.tried} isEdited={text.trim() !== trying.user} />
        )}
      </div>
    </div>
  );
}

interface AnswerProps extends ViewProps {
  user: string;
  tried: Tried;
  /** The box no longer holds the request that was answered. */
  isEdited: boolean;
}

function Answer({ user, tried, isEdited, state }: AnswerProps): VNode {
  const { reply, problems, model, latencyMs } = tried;
  const isValidCall = reply.calls.length > 0 && problems.length === 0;
  const calls = reply.calls.flatMap((call) => asExpected(call.name, call.arguments) ?? []);
  const expect =
    isValidCall && reply.unparsable === undefined && calls.length === reply.calls.length ? calls : undefined;
  // A request has one case.
  const saved = state.caseEdits.filter((edit) => edit.type === 'add').find((edit) => edit.user === user);
  return (
    <section aria-label="Answer">
      <h2>Answer</h2>
      {isEdited && <blockquote class="call-quote">{user}</blockquote>}
      <ActualCalls reply={reply} problems={problems} />
      <p class="call-facts">
        {problems.length > 0 && <span class="badge failed">✕ {plural(problems.length, 'problem')}</span>}
        {isValidCall && <span class="badge passed">✓ Valid against the schema</span>}
        <span>{model}</span>
        <span>{duration(latencyMs)}</span>
      </p>
      <Problems problems={problems} about="try" />
      <Raw title="Raw reply" value={reply.raw} />

      <h2>Save as a case</h2>
      {problems.length > 0 && (
        <p class="muted">
          An invalid call cannot be the right answer. Fix the definition, then send the request again.
        </p>
      )}
      <div class="call-actions">
        {expect && saved?.expect.length !== 0 && (
          <EditButton
            edit={saved ?? { type: 'add', user, expect }}
            label={expect.length > 1 ? 'Save with These Calls' : 'Save with This Call'}
            doneLabel="Saved as a case"
            isPrimary
            state={state}
          />
        )}
        {(!expect || !saved?.expect.length) && (
          <EditButton
            edit={saved ?? { type: 'add', user, expect: [] }}
            label="Save with No Call"
            doneLabel="Saved as a case"
            title="The right answer to this request is to call no tool"
            state={state}
          />
        )}
        <ActionButton look="link" action={{ type: 'openCases', about: 'try' }} label="Open Cases" />
      </div>
    </section>
  );
}
