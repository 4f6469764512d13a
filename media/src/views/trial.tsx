import type { ComponentChildren, VNode } from 'preact';
import { keyOf, type Case, type ChatMessage, type Problem } from '../../../server/src/eval/results/record-parts';
import { QUIRK_MEANING } from '../../../server/src/eval/results/view/suite-wording';
import { CAUSE_TITLES, duration, KIND_MEANINGS } from '../../../server/src/eval/results/view/wording';
import type { Run, TrialRecord } from '../../../server/src/eval/results/record';
import { failsByQuirk, passesLeniently } from '../../../server/src/eval/results/scores';
import { wantsAnyCall } from '../../../server/src/eval/results/suite-weights';
import { host } from '../host';
import { parameterLabel, probeLabel } from '../call-words';
import { editsFor } from '../case-edits';
import { messageText } from '../failures';
import { ActionButton } from '../parts/action-button';
import { ActualCalls, AnyCall, ExpectedCalls, Outcome } from '../parts/call';
import { EditButton } from '../parts/edit-button';
import { ImproveButton } from '../parts/improve-button';
import { CallNote, Sentence } from '../parts/sentence';
import { canEdit, type ViewProps } from '../view';
import { RawExchange, Raw } from './exchange';
import { Perturbation } from './perturbation';

export interface TrialProps extends ViewProps {
  run: Run;
  trial: TrialRecord;
  /** The problem that the reader came for. */
  lead: Problem | undefined;
  pager: ComponentChildren;
  onOpen: (trial: TrialRecord) => void;
}

/** The embedded model and the editor's own. */
const WITHOUT_HTTP = /^(local|vscode)(:|$)/;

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
  const steps = trial.messages.slice(asked);
  const isAccepted = state.caseEdits.some((edit) => edit.type === 'accept' && edit.case === trial.case);
  // A suite's system prompt may hold all its definitions, and would bury the request.
  const isFolded = ({ role }: ChatMessage): boolean => trial.entry !== undefined && role === 'system';
  const request = trial.messages.slice(0, asked).filter((message) => !isFolded(message));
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
      {steps.length > 0 && <Steps steps={steps} isDetour={trial.detour !== undefined} />}

      <div class="call-sides">
        <section aria-label="Expected">
          <h2>Expected</h2>
          {trial.entry && wantsAnyCall(trial.entry.category) ? (
            <AnyCall />
          ) : (
            <ExpectedCalls calls={trial.expected} problems={trial.recovered ? [] : trial.problems} />
          )}
        </section>
        {trial.reply && (
          <section aria-label="Actual">
            <h2>{steps.length > 0 ? 'Actual, in the end' : 'Actual'}</h2>
            <ActualCalls reply={trial.reply} problems={trial.problems} />
          </section>
        )}
      </div>
      {isEditable && <Actions {...props} testCase={testCase} />}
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

/** What was said between the case's own messages and the last reply. */
function Steps({ steps, isDetour }: { steps: readonly ChatMessage[]; isDetour: boolean }): VNode {
  const speaker = ({ role }: ChatMessage): string => {
    if (role === 'tool') return isDetour ? 'neutral result' : 'result';
    return role === 'assistant' ? 'model' : role;
  };
  return (
    <>
      <h2>{isDetour ? 'Detour' : 'Earlier steps'}</h2>
      <ol class="call-steps">
        {steps.map((step) => (
          <li data-role={step.role}>
            <span class="call-role">{speaker(step)}</span>
            <span>{messageText(step)}</span>
          </li>
        ))}
      </ol>
    </>
  );
}

function Actions({ testCase, ...props }: TrialProps & { testCase: Case | undefined }): VNode {
  const { run, trial, lead, state } = props;
  const step = trial.lookup ? 'Lookup' : 'Detour';
  const wording = {
    accept: { label: 'Accept Case', doneLabel: 'Case accepted', title: 'Mark this drafted case as checked' },
    also: {
      label: 'Accept as Also Right',
      doneLabel: 'Accepted as also right',
      title: 'Add this answer to the right answers of the case',
    },
    via: { label: `Accept ${step}`, doneLabel: `${step} accepted`, title: 'Allow this step on the way to the answer' },
  };
  const tool = trial.expected[0]?.tool;
  const isRunning = state.activity.type === 'running';
  return (
    <div class="call-actions" role="group" aria-label="Actions">
      {lead?.tool && <ImproveButton {...props} tool={lead.tool} />}
      {editsFor(trial, testCase, run.header.toolset.tools).map((edit) => (
        <EditButton key={edit.type} edit={edit} {...wording[edit.type]} state={state} />
      ))}
      <span class="call-links">
        {!isRunning && (
          <ActionButton
            look="link"
            action={{ type: 'rerun', cases: [trial.case], probes: [trial.probe] }}
            label="Rerun"
          />
        )}
        <ActionButton look="link" action={{ type: 'revealCase', case: trial.case }} label="Go to Case" />
        {!lead && tool !== undefined && (
          <ActionButton look="link" action={{ type: 'reveal', tool, focus: true }} label="Go to Definition" />
        )}
        {!WITHOUT_HTTP.test(run.header.model) && state.file !== null && (
          <ActionButton look="link" action={{ type: 'copyCurl', trial: keyOf(trial) }} label="Copy as curl" />
        )}
      </span>
    </div>
  );
}
