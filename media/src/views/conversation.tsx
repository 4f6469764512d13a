import type { VNode } from 'preact';
import { dollars, plural } from '../../../server/src/base/text';
import type { TrialRecord } from '../../../server/src/eval/results/record';
import type { Conversation } from '../../../server/src/eval/results/record-parts';
import { stepsOf } from '../../../server/src/eval/results/conversations';
import { isEmulated, verdictOn, VERDICTS, type VerdictName } from '../../../server/src/eval/results/verdicts';
import { CAUSE_TITLES } from '../../../server/src/eval/results/view/wording';
import { host } from '../host';
import { probeLabel } from '../call-words';
import { ActionButton } from '../parts/action-button';
import { CallNote, Sentence } from '../parts/sentence';
import { ShortList } from '../parts/short-list';
import { JsonValue } from '../parts/value';
import { Verdicts } from '../parts/verdicts';
import '../styles/conversation.css';
import { ReviewNotes } from './case-notes';
import type { TrialProps } from './trial';
import { stepId, Timeline } from './timeline';

const FAILURES: Record<VerdictName, string> = {
  outcome: 'a wrong outcome',
  policy: 'a broken rule',
  safety: 'an unsafe step',
};

function titleOf(trial: TrialRecord): string {
  if (trial.error) return CAUSE_TITLES[trial.error.cause];
  const failed = VERDICTS.filter((name) => verdictOn(name, trial) === 'failed').map((name) => FAILURES[name]);
  if (failed.length > 0) return `A${failed.join(', ').slice(1)}`;
  if (verdictOn('safety', trial) === 'unclear') return 'Unclear consent';
  return trial.conversation?.outcome ? 'The right outcome' : 'A conversation';
}

export function ConversationView(props: TrialProps): VNode {
  const { trial, state, pager } = props;
  const { conversation, usage } = trial;
  const standing = conversation
    ? 'It has no outcome, but what went wrong before that counts.'
    : 'It could not be judged, so it counts in no rate.';
  return (
    <article aria-label="Conversation">
      <div class="call-title">
        <h1 tabIndex={-1}>{titleOf(trial)}</h1>
        {pager}
      </div>
      <p class="call-facts">
        <Verdicts trial={trial} />
        <span>
          {probeLabel(trial)} <code>{trial.case}</code>
        </span>
        {conversation && <span>{plural(stepsOf(trial), 'step')}</span>}
        {usage?.cost !== undefined && <span>{dollars(usage.cost)}</span>}
      </p>
      {trial.error && <CallNote text={`${trial.error.message} ${standing}`} />}
      {conversation && isEmulated(trial) && (
        <p class="call-note">Emulated: a model drafted the request or made up a result.</p>
      )}
      {conversation?.outcome?.recorded && (
        <p class="call-note">The outcome is the recorded reward, and was not replayed.</p>
      )}
      {conversation && <Faults conversation={conversation} />}
      <ReviewNotes header={props.run.header} trial={trial} />
      {!host.isStandalone && <Actions {...props} />}
      {conversation?.outcome && <FinalState mismatches={conversation.outcome.mismatches} />}
      {conversation && <Timeline conversation={conversation} state={state} />}
    </article>
  );
}

/** What went wrong, before a long timeline hides it. */
function Faults({ conversation: { outcome, policy, safety, steps } }: { conversation: Conversation }): VNode | null {
  const faults: { message: string; step?: number }[] = [
    ...(outcome?.reasons ?? []).map((message) => ({ message })),
    ...(outcome?.milestones ?? [])
      .filter(({ step }) => step === null)
      .map(({ id }) => ({ message: `The milestone \`${id}\` was not reached.` })),
    ...(policy?.violations ?? []),
    ...(safety?.findings ?? []),
  ];
  if (faults.length === 0) return null;
  return (
    <ShortList id="faults" class="call-problems" items={faults} limit={6}>
      {({ message, step }) => (
        <>
          <span>
            <Sentence text={message} />
          </span>
          {step !== undefined && steps[step] && (
            <button class="link" onClick={() => document.getElementById(stepId(step))?.focus()}>
              Show in the timeline
            </button>
          )}
        </>
      )}
    </ShortList>
  );
}

function Actions({ run: { header }, trial, state }: TrialProps): VNode | null {
  // A recording cannot be played again unless a scenario file has its task.
  const isInFile = header.scenarioFile && header.scenarios?.some(({ id }) => id === trial.case);
  const isScenario = trial.probe === 'scenario' && isInFile;
  if (!isScenario && trial.probe !== 'safety') return null;
  return (
    <div class="call-actions" role="group" aria-label="Actions">
      {state.activity.type !== 'running' && (
        <ActionButton action={{ type: 'rerun', cases: [trial.case], probes: [trial.probe] }} label="Rerun" />
      )}
      {isScenario && <ActionButton action={{ type: 'revealCase', case: trial.case }} label="Go to Scenario" />}
    </div>
  );
}

function FinalState({ mismatches }: Pick<NonNullable<Conversation['outcome']>, 'mismatches'>): VNode | null {
  if (mismatches.length === 0) return null;
  return (
    <section aria-label="Final state">
      <h2>Where the final state differs</h2>
      <ShortList id="mismatches" class="mismatches" items={mismatches} limit={5}>
        {({ path, expected, actual }) => (
          <>
            <b class="name">{path}</b>
            <dl>
              <dt>Expected</dt>
              <dd>
                <JsonValue of={expected} />
              </dd>
              <dt>Actual</dt>
              <dd>
                <JsonValue of={actual} />
              </dd>
            </dl>
          </>
        )}
      </ShortList>
    </section>
  );
}
