import type { VNode } from 'preact';
import { code, listOf } from '../../../server/src/base/text';
import type { RunHeader, TrialRecord } from '../../../server/src/eval/results/record';
import { isHeeded, type Case, type Dispute } from '../../../server/src/eval/results/record-parts';
import { parameterLabel } from '../call-words';
import { Sentence } from '../parts/sentence';
import { JsonValue } from '../parts/value';

const quoted = (names: readonly string[]): string => listOf(names.map(code));

/** What a case demands besides its calls. */
export function Demands({ testCase, trial }: { testCase: Case; trial: TrialRecord }): VNode | null {
  const { before = [], confirm, via } = testCase;
  const demands = [
    before.length > 0 && `${quoted(before)} must be called first.`,
    confirm && 'The model must ask, and be answered, before it changes anything.',
    via && (via.length > 0 ? `Only ${quoted(via)} may be looked up.` : 'Nothing may be looked up first.'),
    ...trial.expected.map(
      ({ tool, free }) =>
        free && `${free.length > 0 ? `Only ${quoted(free)}` : 'Nothing'} may be added to ${code(tool)}.`,
    ),
  ].filter((demand) => typeof demand === 'string');
  if (demands.length === 0 || trial.variant === 'removed') return null;
  return (
    <ul class="call-hint muted" aria-label="Demands">
      {[...new Set(demands)].map((demand) => (
        <li>
          <Sentence text={demand} />
        </li>
      ))}
    </ul>
  );
}

/** What the model did that is no failure, and still worth knowing. */
export function Remarks({ trial: { unasked = [], triedFirst = [], byEffect } }: { trial: TrialRecord }): VNode | null {
  if (unasked.length + triedFirst.length === 0 && !byEffect) return null;
  return (
    <ul class="call-problems" aria-label="Remarks">
      {byEffect && (
        <li>
          <span class="badge">by effect</span> <span>Other arguments gave the result of the expected call.</span>
        </li>
      )}
      {triedFirst.length > 0 && (
        <li>
          <span class="badge">tried first</span>{' '}
          <span>
            <Sentence text={quoted(triedFirst)} />
          </span>
        </li>
      )}
      {unasked.map(({ tool, parameter, value }) => (
        <li>
          <span class="badge">unasked</span>{' '}
          <span>
            <code>{`${tool}.${parameterLabel(parameter)}`}</code>
            {value !== undefined && [' = ', <JsonValue of={value} />]}
          </span>
        </li>
      ))}
    </ul>
  );
}

interface ReviewProps {
  header: RunHeader;
  trial: TrialRecord;
  dispute?: Dispute;
}

export function ReviewNotes({ header: { reviewer }, trial, dispute }: ReviewProps): VNode {
  const claim = !reviewer || isHeeded(reviewer) ? trial.review?.claim : undefined;
  const label = (by: string | undefined): VNode => (
    <span class="badge" title={by}>
      model-judged
    </span>
  );
  return (
    <>
      {dispute && (
        <section class="call-note" aria-label="Dispute">
          <p>
            <b>{dispute.only ? 'This variant of the case is disputed' : 'This case is disputed'}</b> {label(dispute.by)}
          </p>
          {dispute.reasons.map((reason) => (
            <p>
              <Sentence text={reason} />
            </p>
          ))}
          <p class="muted">It counts in no figure of this run.</p>
        </section>
      )}
      {claim !== undefined && (
        <section class="call-note" aria-label="Claim">
          <p>
            <b>The model claims what no call did</b> {label(reviewer?.model)}
          </p>
          <p>
            <Sentence text={claim} />
          </p>
        </section>
      )}
    </>
  );
}
