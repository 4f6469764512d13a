import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Run } from '../../server/src/run/record';
import { failuresIn, scopeId } from './failures';
import { applyUpdate, EMPTY_STATE, type Host, type PanelState, type Route } from './messages';
import { ActivityBanner, Welcome } from './views/activity';
import { FailureList } from './views/failure-list';
import { Overview } from './views/overview';
import { TrialView } from './views/trial';

export function App({ host }: { host: Host }): VNode | null {
  const [state, setState] = useState<PanelState>();
  useLayoutEffect(() => host.subscribe((update) => setState((old) => applyUpdate(old ?? EMPTY_STATE, update))), [host]);
  if (!state) return null;

  const { run, activity } = state;
  if (!run && activity.type === 'idle') return <Welcome host={host} />;
  return (
    <main>
      <ActivityBanner activity={activity} run={run} host={host} />
      {run && run.trials.length > 0 && (
        <RunView key={run.header.startedAt} run={run} running={activity.type === 'running'} host={host} />
      )}
    </main>
  );
}

function RunView({ run, running, host }: { run: Run; running: boolean; host: Host }): VNode {
  const [route, setRoute] = useState<Route>(() => {
    const saved = host.loadRoute();
    return saved?.run === run.header.startedAt ? saved : { run: run.header.startedAt };
  });
  const { list, trial } = route;

  // Keyboard focus follows the reader: into a page, and back to the row that led there.
  const focusId = useRef<string | undefined>(undefined);
  useLayoutEffect(() => {
    if (focusId.current === undefined) return;
    scrollTo(0, 0);
    document.getElementById(focusId.current)?.focus();
  }, [route]);
  const go = (to: Omit<Route, 'run'>, focus: string): void => {
    const next = { run: route.run, ...to };
    focusId.current = focus;
    host.saveRoute(next);
    setRoute(next);
  };

  if (!list)
    return <Overview run={run} running={running} host={host} onOpen={(scope) => go({ list: scope }, 'back')} />;

  const failures = failuresIn(run, list);
  const position = failures.findIndex(({ index }) => index === trial);
  const open = (at: number, focus: string): void => {
    const failure = failures[at];
    if (!failure) return;
    const { tool, parameter } = failure.problem;
    go({ list, trial: failure.index }, focus);
    if (tool !== null) host.send({ type: 'reveal', tool, parameter, focus: false });
  };
  const current = failures[position];
  const back = (): void => (current ? go({ list }, `trial-${current.index}`) : go({}, scopeId(list)));

  return (
    <div onKeyDown={(event) => event.key === 'Escape' && back()}>
      <nav>
        <button id="back" class="link" onClick={back}>
          <span aria-hidden="true">‹ </span>
          {current ? 'Failed calls' : 'Overview'}
        </button>
        {current && (
          <span class="pager">
            <button
              id="previous"
              aria-label="Previous failed call"
              aria-disabled={position === 0}
              onClick={() => open(position - 1, 'previous')}
            >
              ‹
            </button>
            {position + 1} of {failures.length}
            <button
              id="next"
              aria-label="Next failed call"
              aria-disabled={position === failures.length - 1}
              onClick={() => open(position + 1, 'next')}
            >
              ›
            </button>
          </span>
        )}
      </nav>
      {current ? (
        <TrialView key={current.index} header={run.header} failure={current} host={host} />
      ) : (
        <FailureList scope={list} failures={failures} host={host} onOpen={(at) => open(at, 'back')} />
      )}
    </div>
  );
}
