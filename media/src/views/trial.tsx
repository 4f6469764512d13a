import type { ComponentChildren, VNode } from 'preact';
import {
  disputeLookup,
  disputesOf,
  routeOf,
  type ChatMessage,
  type Problem,
} from '../../../server/src/eval/results/record-parts';
import { QUIRK_MEANING } from '../../../server/src/eval/results/view/suite-wording';
import { CAUSE_TITLES, duration, KIND_MEANINGS } from '../../../server/src/eval/results/view/wording';
import type { Run, TrialRecord } from '../../../server/src/eval/results/record';
import { failsByQuirk, passesLeniently } from '../../../server/src/eval/results/scores';
import { wantsAnyCall } from '../../../server/src/eval/results/suite-weights';
import { host } from '../host';
import { parameterLabel, probeLabel } from '../call-words';
import { messageText } from '../failures';
import { ActualCalls, AnyCall, ExpectedCalls, Outcome } from '../parts/call';
import { CallNote, Sentence } from '../parts/sentence';
import { canEdit, type ViewProps } from '../view';
import { CaseActions } from './case-actions';
import { Demands, Remarks, ReviewNotes } from './case-notes';
import { RawExchange, Raw } from './exchange';
import { Perturbation } from './perturbation';
import { RouteTimeline } from './route';

export interface TrialProps extends ViewProps {
  run: Run;
  trial: TrialRecord;
  /** The problem that the reader came for. */
  lead: Problem | undefined;
  pager: ComponentChildren;
  onOpen: (trial: TrialRecord) => void;
}

const ORIGINS = { drafted: 'drafted by a model and not yet accepted', schema: 'derived from the schema' };

function titleOf(trial: TrialRecord, lead: Problem | undefined): string {
  if (trial.error) return CAUSE_TITLES[trial.error.cause];
  if (failsByQuirk(trial)) return QUIRK_MEANING;
  if (passesLeniently(trial)) return 'Passed by the official rules, with a fault';
  return lead ? KIND_MEANINGS[lead.kind] : 'A right answer';
}

export function TrialView(props: TrialProps): VNode {
  const { run, trial, lead, state, pager, onOpen } = props;
  const testCase = run.header.cases.find(({ id }) => id === trial.case);
  const asked = testCase ? (testCase.messages?.length ?? 1) : trial.messages.length;
  const steps = routeOf(trial, testCase);
  const dispute = disputeLookup(disputesOf(run))(trial);
  const isAccepted = state.caseEdits.some((edit) => edit.type === 'accept' && edit.case === trial.case);
  // A suite's system prompt may hold all its definitions, and would bury the request.
  const isFolded = ({ role }: ChatMessage): boolean => trial.entry !== undefined && role === 'system';
  const request = trial.messages.slice(0, asked).filter((message) => !isFolded(message));
  const hasRoute = trial.messages.length > asked || Boolean(trial.served?.length);
  const isEditable = canEdit(run);
  return (
    <article aria-label="Call">
      <div class="call-title">
        <h1 tabIndex={-1}>{titleOf(trial, lead)}</h1>
        {pager}
      </div>
      <p class="call-facts">
        <Outcome trial={trial} kind={lead?.kind ?? null} />
        <span>{probeLabel(trial)}</span>
        {trial.latencyMs !== undefined && <span>{duration(trial.latencyMs)}</span>}
        <span>
          case <code>{trial.case}</code>
          {testCase?.origin && !isAccepted && `, ${ORIGINS[testCase.origin]}`}
        </span>
      </p>
      {trial.error && (
        <p class="call-note">
          <Sentence text={trial.error.message} /> No answer could be judged, so this call counts in no rate.
          {isEditable && ' Rerun it to ask again.'}
        </p>
      )}
      <Problems problems={trial.problems} canReveal={isEditable} />
      <Remarks trial={trial} />
      <ReviewNotes header={run.header} trial={trial} dispute={dispute} />
      {trial.note && <CallNote text={trial.note} />}
      {trial.official && (
        <p class="call-facts">
          <span>
            Official error: <code>{trial.official}</code>
          </span>
        </p>
      )}

      <h2>Request</h2>
      {trial.messages.filter(isFolded).map((message) => (
        <Raw title="System prompt" value={messageText(message)} />
      ))}
      {request.map((message) => (
        <blockquote class="call-quote">
          {request.length > 1 && <span class="call-role">{message.role}</span>}
          {messageText(message)}
        </blockquote>
      ))}

      <div class={hasRoute ? 'call-sides call-route' : 'call-sides'}>
        <section aria-label="Expected">
          <h2>Expected</h2>
          {trial.entry && wantsAnyCall(trial.entry.category) ? (
            <AnyCall />
          ) : (
            <ExpectedCalls calls={trial.expected} problems={trial.recovered ? [] : trial.problems} />
          )}
          {testCase && <Demands testCase={testCase} trial={trial} />}
        </section>
        {hasRoute ? (
          <section aria-label="Route">
            <h2>Route</h2>
            <RouteTimeline steps={steps} unparsable={trial.reply?.unparsable} />
          </section>
        ) : (
          trial.reply && (
            <section aria-label="Actual">
              <h2>Actual</h2>
              <ActualCalls reply={trial.reply} problems={trial.problems} />
            </section>
          )
        )}
      </div>
      {isEditable && <CaseActions {...props} testCase={testCase} isDisputed={dispute !== undefined && !dispute.only} />}
      <Perturbation run={run} trial={trial} onOpen={onOpen} />
      <RawExchange header={run.header} trial={trial} />
    </article>
  );
}

interface ProblemsProps {
  problems: readonly Problem[];
  /** Whether there is a definition to go to. */
  canReveal?: boolean;
  about?: 'try';
}

export function Problems({ problems, canReveal = !host.isStandalone, about }: ProblemsProps): VNode | null {
  if (problems.length === 0) return null;
  return (
    <ul class="call-problems" aria-label="Problems">
      {problems.map(({ kind, message, tool, parameter }) => (
        <li>
          <span>
            <Sentence text={message} />
          </span>
          {tool !== null && canReveal && (
            <button class="link" onClick={() => host.send({ type: 'reveal', tool, parameter, focus: true, about })}>
              Go to {parameter && kind !== 'unknown-parameter' ? `${tool}.${parameterLabel(parameter)}` : tool}
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
