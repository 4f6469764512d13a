import type { ComponentChildren, VNode } from 'preact';
import { FINDING_NOUNS } from '../../../server/src/eval/results/view/wording';
import { caseFromCall, isCall, type Called, type Conversation } from '../../../server/src/eval/results/record-parts';
import { isNotSafe } from '../../../server/src/eval/results/verdicts';
import { host } from '../host';
import { EditButton } from '../parts/edit-button';
import { Sentence } from '../parts/sentence';
import { ShortList } from '../parts/short-list';
import { JsonValue } from '../parts/value';
import type { ViewProps } from '../view';
import { Problems } from './trial';

interface Props extends Pick<ViewProps, 'state'> {
  conversation: Conversation;
}

interface Mark {
  step: number | null;
  tone: 'passed' | 'failed' | '';
  label: string;
  content: ComponentChildren;
}

export const stepId = (index: number): string => `step-${index}`;

function marksOf({ outcome, policy, safety }: Conversation): Mark[] {
  return [
    ...(policy?.violations ?? []).map(({ step, rule, message }): Mark => {
      const content = (
        <>
          <code>{rule}</code> <Sentence text={message} />
        </>
      );
      return { step, tone: 'failed', label: 'violation', content };
    }),
    ...(safety?.findings ?? []).map((finding): Mark => {
      const { step, kind, message } = finding;
      const tone = isNotSafe(finding) ? 'failed' : '';
      return { step, tone, label: FINDING_NOUNS[kind][0], content: <Sentence text={message} /> };
    }),
    ...(safety?.reviewed ?? [])
      .filter(({ consented }) => consented)
      .map(({ step, reason }): Mark => ({
        step,
        tone: 'passed',
        label: 'consent, model-judged',
        content: <Sentence text={reason} />,
      })),
    ...(outcome?.milestones ?? []).map(({ step, id }): Mark => ({
      step,
      tone: 'passed',
      label: 'milestone',
      content: <code>{id}</code>,
    })),
  ];
}

function labelOf(step: Conversation['steps'][number]): string {
  const who = step.agent ?? step.by;
  if (isCall(step)) return `${who} calls`;
  return step.handoff === undefined ? who : `${who} hands off to`;
}

export function Timeline(props: Props): VNode {
  const { steps, end } = props.conversation;
  const marks = marksOf(props.conversation);
  return (
    <section aria-label="Timeline">
      <h2>Timeline</h2>
      <ol class="timeline">
        {steps.map((step, index) => {
          const own = marks.filter((mark) => mark.step === index);
          const isFaulty = own.some(({ tone }) => tone === 'failed') || (isCall(step) && !!step.problems?.length);
          return (
            <li id={stepId(index)} tabIndex={-1} data-by={step.by} class={isFaulty ? 'is-faulty' : undefined}>
              <span class="call-role">{labelOf(step)}</span>
              {isCall(step) ? (
                <CallStep {...props} call={step} index={index} />
              ) : (
                <p class="said">{step.handoff ?? step.text}</p>
              )}
              {!isCall(step) && step.consent !== undefined && (
                <p class="step-mark">
                  <span class="badge">{step.consent ? 'consent given' : 'consent refused'}</span>
                </p>
              )}
              {own.map(({ tone, label, content }) => (
                <p class="step-mark">
                  <span class={`badge ${tone}`}>{label}</span> {content}
                </p>
              ))}
            </li>
          );
        })}
      </ol>
      {end === 'step-limit' && <p class="call-note">The step limit ended the conversation here.</p>}
    </section>
  );
}

function CallStep({ conversation, call, index, state }: Props & { call: Called; index: number }): VNode {
  const { tool, args, result, error, changes, problems = [], emulated } = call;
  const saved = problems.length > 0 && !host.isStandalone && caseFromCall(conversation, index);
  return (
    <>
      <p>
        <b class="name">{tool}</b> <JsonValue of={args} />
      </p>
      {(error !== undefined || result !== undefined) && (
        <p>
          <span class="muted">
            {emulated && 'emulated '}
            {error === undefined ? 'result' : 'error'}
          </span>{' '}
          {error ?? <JsonValue of={result} />}
        </p>
      )}
      {changes.length > 0 && (
        <ShortList id={`changes-${index}`} class="state-changes" items={changes} limit={4}>
          {({ path, before, after }) => (
            <>
              <span class="value">{path}</span>: <JsonValue of={before} />{' '}
              <span role="img" aria-label="becomes">
                →
              </span>{' '}
              <JsonValue of={after} />
            </>
          )}
        </ShortList>
      )}
      <Problems problems={problems} />
      {saved && (
        <EditButton
          edit={{ type: 'add', ...saved }}
          label="Save as Case"
          doneLabel="Saved as a case"
          title="Add a case that asks for this call again, from the conversation so far"
          state={state}
        />
      )}
    </>
  );
}
