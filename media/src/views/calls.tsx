import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Run, TrialRecord } from '../../../server/src/eval/results/record';
import { isSameTrial, keyOf } from '../../../server/src/eval/results/record-parts';
import { trialsMatching, type TrialFilter } from '../../../server/src/eval/results/filter';
import { isConversation } from '../../../server/src/eval/results/verdicts';
import { figure } from '../../../server/src/base/text';
import { host } from '../host';
import { inReadingOrder, leadProblem } from '../failures';
import { ActionButton } from '../parts/action-button';
import { Pager } from '../parts/pager';
import '../styles/calls.css';
import { canEdit, type ViewProps } from '../view';
import { CallFilters } from './call-filters';
import { ConversationView } from './conversation';
import { FailureList, rowId } from './failure-list';
import { TrialView } from './trial';

const NO_FILTER: TrialFilter = {};

export function CallsView(props: ViewProps): VNode {
  const { state, summary } = props;
  const header = state.run?.header;
  // A summary has the trials by case, whatever order they ended in.
  const run = useMemo(() => header && summary && inReadingOrder({ header, trials: summary.trials }), [header, summary]);
  if (run) return <Calls {...props} run={run} />;
  return (
    <div class="calls-page">
      <h1 tabIndex={-1}>Failed calls</h1>
      <p>There is no run yet. Each call that fails in one is listed here, with the line that caused it.</p>
      {!host.isStandalone && (
        <div class="call-actions">
          <ActionButton look="primary" action={{ type: 'benchmark' }} label="Benchmark Toolset" />
        </div>
      )}
    </div>
  );
}

function Calls({ run, ...props }: ViewProps & { run: Run }): VNode {
  const { route, go, replace } = props;
  const { filter = NO_FILTER, trial: key } = route;
  const trials = useMemo(() => trialsMatching(run, filter), [run, filter]);
  // The row that the reader is at, and so the page that the list shows. It starts over with another filter.
  const [place, setPlace] = useState<{ filter: TrialFilter; position: number }>();
  const anchor = place?.filter === filter ? place.position : 0;
  const setAnchor = (position: number): void => setPlace({ filter, position });
  const isOpen = key !== undefined;
  useEffect(() => {
    if (!isOpen && place?.filter === filter && document.hasFocus()) document.getElementById(rowId(anchor))?.focus();
  }, [isOpen]);

  const show = (trial: TrialRecord, move: ViewProps['replace']): void => {
    move({ page: 'calls', filter, trial: keyOf(trial) });
    const { tool = trial.expected[0]?.tool, parameter } = leadProblem(trial, filter) ?? {};
    if (tool && canEdit(run)) host.send({ type: 'reveal', tool, parameter, focus: false });
  };
  const showAt = (position: number, move: ViewProps['replace']): void => {
    const trial = trials[position];
    if (!trial) return;
    setAnchor(position);
    show(trial, move);
  };

  const current = key && run.trials.find((trial) => isSameTrial(trial, key));
  if (!current) {
    return (
      <div class="calls-page">
        <CallFilters run={run} filter={filter} onChange={(changed) => replace({ page: 'calls', filter: changed })} />
        <FailureList
          {...props}
          run={run}
          filter={filter}
          trials={trials}
          anchor={anchor}
          onMove={setAnchor}
          onOpen={(position) => showAt(position, go)}
        />
      </div>
    );
  }

  const position = trials.indexOf(current);
  const View = isConversation(current) ? ConversationView : TrialView;
  return (
    <div class="calls-page">
      <View
        {...props}
        run={run}
        trial={current}
        lead={leadProblem(current, filter)}
        onOpen={(trial) => show(trial, go)}
        pager={
          position >= 0 && (
            <Pager
              noun="call"
              label={`${figure(position + 1)} of ${figure(trials.length)}`}
              position={position}
              length={trials.length}
              onMove={(to) => showAt(to, replace)}
            />
          )
        }
      />
    </div>
  );
}
