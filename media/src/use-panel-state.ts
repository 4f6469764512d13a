import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { host } from './host';
import { applyUpdate, EMPTY_STATE, type PanelState, type Route, type Update } from './messages';

const MIN_PAUSE_MS = 200;
/** While trials stream in, the pages rest this many times as long as they last took to draw. */
const REST_RATIO = 15;

interface States {
  /** After every update. */
  live: PanelState;
  /** For the pages, whose figures are costly: it trails `live` while a run streams in. */
  settled: PanelState;
}

function isStreamed(update: Update, state: PanelState): boolean {
  if (update.type !== 'set') return true;
  const { activity, ...rest } = update.state;
  return state.activity.type === 'running' && activity?.type === 'running' && Object.keys(rest).length === 0;
}

/** Undefined until the host has spoken. `navigate` must keep its identity. */
export function usePanelState(navigate: (route: Route) => void): States | undefined {
  const [states, setStates] = useState<States>();
  const drawing = useRef({ since: 0, took: 0 });
  useLayoutEffect(() => {
    drawing.current.took = performance.now() - drawing.current.since;
  }, [states?.settled]);

  useLayoutEffect(() => {
    let live: PanelState | undefined;
    let timer: number | undefined;
    const settle = (): void => {
      clearTimeout(timer);
      timer = undefined;
      drawing.current = { since: performance.now(), took: 0 };
      if (live) setStates({ live, settled: live });
    };
    const unsubscribe = host.subscribe((update) => {
      if (update.type === 'navigate') {
        navigate(update.route);
        return;
      }
      const before = live;
      const after = (live = applyUpdate(before ?? EMPTY_STATE, update));
      if (before && isStreamed(update, before)) {
        setStates((old) => old && { ...old, live: after });
        timer ??= window.setTimeout(settle, Math.max(MIN_PAUSE_MS, REST_RATIO * drawing.current.took));
        return;
      }
      if (before && before.activity.type !== 'running' && after.activity.type === 'running')
        navigate({ page: 'overview' });
      settle();
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [navigate]);
  return states;
}
