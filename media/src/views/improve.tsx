import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { dollars, figure, plural, roughly } from '../../../server/src/base/text';
import type { Estimate, Improvement } from '../../../server/src/protocol';
import { describeWait } from '../../../server/src/eval/results/view/wording';
import { host } from '../host';
import { ActionButton } from '../parts/action-button';
import { RefusalNotice } from '../parts/refused';
import { CallNote } from '../parts/sentence';
import { Working } from '../parts/working';
import '../styles/calls.css';
import type { ViewProps } from '../view';
import { CandidateCard } from './candidate';

export function ImproveView(props: ViewProps): VNode {
  const { state, go } = props;
  const { improving } = state;

  // Each step takes away the button that led to it, and the keyboard would be left nowhere.
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    if (document.hasFocus() && document.activeElement === document.body) heading.current?.focus();
  }, [improving?.type]);

  const dismiss = (label: string): VNode => (
    <button
      class="secondary"
      onClick={() => {
        host.send({ type: 'dismissImprove' });
        // From an estimate, the host leads back to any earlier result.
        if (improving?.type === 'done') go({ page: 'overview' });
      }}
    >
      {label}
    </button>
  );
  return (
    <div class="calls-page">
      <h1 ref={heading} tabIndex={-1}>
        Improve {improving ? improving.tool : 'a tool'}
      </h1>
      {!improving && <ToolChoice {...props} />}
      {improving?.type === 'estimated' && (
        <>
          <Cost model={improving.model} drafter={improving.drafter} estimate={improving.estimate} />
          <div class="call-actions">
            <ActionButton look="primary" action={{ type: 'startImprove' }} label="Start" />
            {dismiss('Not Now')}
          </div>
        </>
      )}
      {improving?.type === 'running' && (
        <>
          <Working progress={improving.progress} />
          <p class="muted">Nothing is written until you accept an edit. You can look at other pages meanwhile.</p>
        </>
      )}
      {improving?.type === 'refused' && (
        <RefusalNotice refusal={improving.refusal}>
          <ActionButton action={{ type: 'retryImprove' }} label="Try Again" />
          {dismiss('Close')}
        </RefusalNotice>
      )}
      {improving?.type === 'done' && (
        <>
          <Result improvement={improving.improvement} applied={improving.applied} />
          <div class="call-actions">{dismiss('Close')}</div>
        </>
      )}
    </div>
  );
}

function ToolChoice({ summary }: ViewProps): VNode {
  const failing = summary?.tools.filter(({ failed }) => failed > 0) ?? [];
  if (failing.length === 0) {
    return (
      <>
        <p>Edits are proposed from a tool's failed calls, and there are none yet. Run a benchmark to find some.</p>
        <div class="call-actions">
          <ActionButton look="primary" action={{ type: 'benchmark' }} label="Benchmark Toolset" />
        </div>
      </>
    );
  }
  return (
    <>
      <p class="muted">Choose a tool. You see the cost before anything is sent.</p>
      <ul class="call-rows">
        {failing.map(({ name, failed }) => (
          <li key={name}>
            <button class="row" onClick={() => host.send({ type: 'improve', tool: name })}>
              <span class="spread">
                <span>
                  Improve <b>{name}</b>
                </span>{' '}
                <span class="muted">{plural(failed, 'failed call')}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

function Cost({ model, drafter, estimate }: { model: string; drafter?: string; estimate: Estimate }): VNode {
  const { followUp } = estimate;
  const wait = describeWait(estimate.trialsMs);
  const figures = [
    ['Fresh cases', figure(estimate.cases)],
    ['Requests', figure(estimate.requests)],
    ['Tokens, about', figure(roughly(estimate.tokens))],
    ...(estimate.cost === undefined ? [] : [['Cost, about', dollars(roughly(estimate.cost))]]),
  ];
  return (
    <>
      <ol class="improve-plan">
        <li>A model reads this tool's failed calls, and proposes edits.</li>
        <li>Each edit is tried beside the original, on fresh cases that the proposer never saw.</li>
        <li>You see each diff and its verdict. Nothing is written until you accept one.</li>
      </ol>
      <dl class="improve-figures">
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {wait && <p>{wait}</p>}
      <p class="muted">
        With {model}
        {drafter && drafter !== model && `, and ${drafter} to propose and draft`}.{' '}
        {estimate.cached > 0 && `The cache answers ${plural(estimate.cached, 'further request')}. `}
        Retries and detours come on top.
      </p>
      {followUp && (
        <p class="muted">
          If an edit takes calls from elsewhere, up to {plural(followUp.cases, 'more case')} test that:{' '}
          {plural(followUp.requests, 'request')}
          {followUp.cost !== undefined && `, about ${dollars(followUp.cost)}`}.
        </p>
      )}
    </>
  );
}

function Result({ improvement, applied }: { improvement: Improvement; applied?: number }): VNode {
  const { candidates, cases, model, tool, notes = [], errored = 0 } = improvement;
  const remarks = [
    ...notes,
    ...(errored > 0
      ? [`${plural(errored, 'trial')} got no answer, and ${errored === 1 ? 'counts' : 'count'} for no side.`]
      : []),
  ].map((text) => <CallNote text={text} />);
  if (candidates.length === 0) {
    return (
      <>
        <p role="status">
          There is no edit to try. Select another model, or{' '}
          <ActionButton
            look="link"
            action={{ type: 'reveal', tool, focus: true, about: 'improve' }}
            label="edit the definition yourself"
          />
          .
        </p>
        {remarks}
      </>
    );
  }
  const isOpen = applied === undefined && candidates.some(({ outcome }) => outcome === 'inconclusive');
  const hasWinner = candidates.some(({ outcome }) => outcome === 'better');
  return (
    <>
      <p class="muted" role="status">
        {plural(candidates.length, 'edit')}, tried beside the original on {plural(cases, 'fresh case')} with {model}.
        {candidates.length > 1 && ' The verdicts allow for the number of edits.'}
      </p>
      {remarks}
      {candidates.map((candidate, index) => (
        <CandidateCard key={index} improvement={improvement} candidate={candidate} index={index} applied={applied} />
      ))}
      {isOpen && (
        <div class="call-note">
          <p>More cases can settle an inconclusive edit.</p>
          <div class="call-actions">
            <ActionButton
              look={hasWinner ? 'secondary' : 'primary'}
              action={{ type: 'improveMore' }}
              label="Draft More Cases"
            />
          </div>
        </div>
      )}
    </>
  );
}
