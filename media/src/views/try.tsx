import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../../server/src/base/text';
import type { LiveMode, Tried } from '../../../server/src/protocol';
import { duration } from '../../../server/src/eval/results/view/wording';
import { host } from '../host';
import { caseOfTry } from '../case-edits';
import { ActionButton } from '../parts/action-button';
import { ActualCalls } from '../parts/call';
import { EditButton } from '../parts/edit-button';
import { RefusalNotice } from '../parts/refused';
import { Working } from '../parts/working';
import '../styles/calls.css';
import type { ViewProps } from '../view';
import { Raw } from './exchange';
import { RouteTimeline } from './route';
import { Problems } from './trial';

const INTRODUCTIONS = {
  off: 'Ask as a user would, and see which call the model makes. No tool is executed.',
  read: 'The model goes on with your MCP server’s real answers. A call that is not declared read-only ends the loop, unsent.',
  all: 'The model goes on with your MCP server’s real answers. Its writes are real too, so use a disposable server.',
};

export function TryView(props: ViewProps): VNode {
  const { state } = props;
  const { trying } = state;
  const [draft, setDraft] = useState<string>();
  const text = draft ?? trying?.user ?? '';
  const [live, setLive] = useState(trying?.live);
  const canSend = text.trim() !== '' && trying?.type !== 'asking';
  const send = (event: Event): void => {
    event.preventDefault();
    if (canSend) host.send({ type: 'try', user: text.trim(), ...(live && { live }) });
  };
  return (
    <div class="calls-page">
      <h1 tabIndex={-1}>Try it</h1>
      <p class="muted">{INTRODUCTIONS[live ?? 'off']}</p>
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
        <LiveSwitch mode={live} onChange={setLive} />
        <div class="call-bar">
          <span class="muted">Enter sends. Shift+Enter adds a line.</span>
          <button class="primary" type="submit" aria-disabled={!canSend}>
            Send
          </button>
        </div>
      </form>
      <div aria-live="polite">
        {trying?.type === 'asking' && (
          <Working progress={{ message: trying.live ? 'Asking the model and the server…' : 'Asking the model…' }} />
        )}
        {trying?.type === 'refused' && <RefusalNotice refusal={trying.refusal} />}
        {trying?.type === 'answered' && (
          <Answer {...props} user={trying.user} tried={trying.tried} isEdited={text.trim() !== trying.user} />
        )}
      </div>
    </div>
  );
}

function LiveSwitch({ mode, onChange }: { mode?: LiveMode; onChange: (mode?: LiveMode) => void }): VNode {
  return (
    <div class="live-switch">
      <label title="Send the model’s calls to the toolset’s MCP server. You are asked first">
        <input
          type="checkbox"
          role="switch"
          checked={mode !== undefined}
          onChange={() => onChange(mode ? undefined : 'read')}
        />
        Live
      </label>
      {mode && (
        <select
          aria-label="Tools that may be called"
          value={mode}
          onChange={(event) => onChange(event.currentTarget.value === 'all' ? 'all' : 'read')}
        >
          <option value="read">Read-only tools</option>
          <option value="all">Every tool, on a disposable server</option>
        </select>
      )}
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
  const { reply, problems, model, latencyMs, route, stopped } = tried;
  const calls = route?.steps.filter((step) => step.type === 'call');
  const isValidCall = (calls ?? reply.calls).length > 0 && problems.length === 0;
  const isRefused = calls?.some(({ isLookup, served }) => !isLookup && served?.error !== undefined);
  const edit = caseOfTry(user, tried);
  // A request has one case.
  const saved = state.caseEdits.filter((each) => each.type === 'add').find((each) => each.user === user);
  return (
    <section aria-label="Answer">
      <h2>Answer</h2>
      {isEdited && <blockquote class="call-quote">{user}</blockquote>}
      {route?.steps.length ? (
        <RouteTimeline steps={route.steps} unparsable={reply.unparsable} />
      ) : (
        <ActualCalls reply={reply} problems={problems} />
      )}
      {stopped && <RefusalNotice refusal={stopped} />}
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
      {edit && isRefused && (
        <p class="muted">The server refused a call that the case would expect. Correct it in the case file.</p>
      )}
      {edit?.results && <p class="muted">The earlier results are saved with it, trimmed, so it runs with no server.</p>}
      <div class="call-actions">
        {edit && saved?.expect.length !== 0 && (
          <EditButton
            edit={saved ?? edit}
            label={edit.expect.length > 1 ? 'Save with These Calls' : 'Save with This Call'}
            doneLabel="Saved as a case"
            isPrimary
            state={state}
          />
        )}
        {(!edit || !saved?.expect.length) && (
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
