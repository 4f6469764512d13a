import type { VNode } from 'preact';
import { code, figure, listOf, truncate } from '../../../server/src/base/text';
import type { Run, TrialRecord } from '../../../server/src/eval/results/record';
import type { TrialFilter } from '../../../server/src/eval/results/filter';
import { faultsOfCall, servedMatching } from '../../../server/src/eval/results/live/faults';
import { disputeLookup, disputesOf, routeOf, type Case } from '../../../server/src/eval/results/record-parts';
import { isConversation } from '../../../server/src/eval/results/verdicts';
import { openingRequest } from '../../../server/src/eval/results/view/route-lines';
import { probeLabel } from '../call-words';
import { isBrokenByChange, leadProblem, openingOf, whyListed } from '../failures';
import { ActionButton } from '../parts/action-button';
import { Outcome } from '../parts/call';
import { Pager } from '../parts/pager';
import { Sentence } from '../parts/sentence';
import { ImproveButton } from '../parts/improve-button';
import { Verdicts } from '../parts/verdicts';
import { canEdit, type ViewProps } from '../view';

interface Props extends ViewProps {
  run: Run;
  filter: TrialFilter;
  trials: TrialRecord[];
  /** The page that holds this position is shown. */
  anchor: number;
  onMove: (anchor: number) => void;
  onOpen: (position: number) => void;
}

const PAGE = 50;
const MAX_QUOTED = 300;

export const rowId = (position: number): string => `call-${position}`;

function sentenceOf(trial: TrialRecord, testCase: Case | undefined, filter: TrialFilter): string {
  const served = filter.served && servedMatching(trial, filter.served);
  const fault = served && faultsOfCall(served).find(({ kind, message }) => kind === filter.served?.kind && message);
  if (fault) return truncate(fault.message, MAX_QUOTED);
  if (trial.conversation) return whyListed(trial, trial.conversation, filter);
  const names = [...new Set(routeOf(trial, testCase).flatMap((step) => (step.type === 'call' ? code(step.tool) : [])))];
  return (
    trial.error?.message ??
    leadProblem(trial, filter)?.message ??
    trial.note ??
    (names.length > 0 ? `Called ${listOf(names)}.` : 'No call was made, and none was needed.')
  );
}

export function FailureList(props: Props): VNode {
  const { run, filter, trials, anchor, onMove, onOpen } = props;
  if (trials.length === 0) return <NoCalls {...props} />;

  const pages = Math.ceil(trials.length / PAGE);
  const page = Math.min(pages - 1, Math.floor(anchor / PAGE));
  const first = page * PAGE;
  const rows = trials.slice(first, first + PAGE);
  const { tool } = filter;
  const disputeOf = disputeLookup(disputesOf(run));
  return (
    <>
      {tool !== undefined && canEdit(run) && (
        <div class="call-actions">
          {!filter.conversations && <ImproveButton {...props} tool={tool} />}
          <ActionButton
            action={{ type: 'reveal', tool, parameter: filter.parameter, focus: true }}
            label="Go to Definition"
          />
        </div>
      )}
      <ul class="call-rows" aria-label="Calls" onKeyDown={moveFocus}>
        {rows.map((trial, index) => {
          const problem = leadProblem(trial, filter);
          const testCase = run.header.cases.find(({ id }) => id === trial.case);
          const request = trial.conversation ? openingOf(trial.conversation) : openingRequest(trial, testCase);
          return (
            <li key={first + index}>
              <button id={rowId(first + index)} class="call-row" onClick={() => onOpen(first + index)}>
                <span class="call-row-what">
                  <b>{isConversation(trial) ? trial.case : (problem?.tool ?? trial.expected[0]?.tool ?? 'no tool')}</b>{' '}
                  {isConversation(trial) ? (
                    <Verdicts trial={trial} />
                  ) : (
                    <Outcome trial={trial} kind={problem?.kind ?? null} />
                  )}
                </span>{' '}
                <span class="call-row-why">
                  <Sentence text={sentenceOf(trial, testCase, filter)} />
                </span>{' '}
                {request && <q>{truncate(request, MAX_QUOTED)}</q>}{' '}
                <span class="call-row-probe">
                  <span>{probeLabel(trial)}</span> {trial.official && <span class="name">{trial.official}</span>}{' '}
                  {isBrokenByChange(run, trial) && <span class="badge">passed as written</span>}
                  {disputeOf(trial) && <span class="badge">disputed</span>}
                </span>
              </button>
            </li>
          );
        })}
      </ul>
      {pages > 1 && (
        <Pager
          noun="page"
          label={`${figure(first + 1)}–${figure(first + rows.length)} of ${figure(trials.length)}`}
          position={page}
          length={pages}
          onMove={(to) => {
            onMove(to * PAGE);
            requestAnimationFrame(() => document.getElementById(rowId(to * PAGE))?.focus());
          }}
        />
      )}
    </>
  );
}

/** The keys of the editor's own lists. */
function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const rows = [...event.currentTarget.querySelectorAll('button')];
  const at = rows.findIndex((row) => row === event.target);
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  rows[to]?.focus();
}

function NoCalls({ filter: { status = 'failed', ...rest }, state, replace }: Props): VNode {
  const isNarrowed = Object.values<unknown>(rest).some((value) => value !== undefined);
  const calls = status === 'any' ? 'calls' : `${status} calls`;
  const soFar = state.activity.type === 'running' ? ' so far' : '';
  const widen = (filter: TrialFilter): void => {
    document.getElementById('call-search')?.focus();
    replace({ page: 'calls', filter });
  };
  return (
    <div class="call-empty">
      <p role="status">
        {isNarrowed ? `No ${calls} match these filters${soFar}.` : `No ${calls} in this run${soFar}.`}
      </p>
      {isNarrowed && (
        <button class="secondary" onClick={() => widen({ status })}>
          Clear Filters
        </button>
      )}
      {!isNarrowed && status !== 'any' && (
        <button class="secondary" onClick={() => widen({ status: 'any' })}>
          Show All Calls
        </button>
      )}
    </div>
  );
}
