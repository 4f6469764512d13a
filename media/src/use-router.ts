import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { host } from './host';
import type { Route } from './messages';
import type { ViewProps } from './view';

/** A place that the reader left, and how they left it. */
interface Step {
  route: Route;
  focus?: string;
  scroll?: number;
}

export interface Router extends Pick<ViewProps, 'route' | 'go' | 'replace' | 'back'> {
  canGoBack: boolean;
}

const MAX_STEPS = 50;

/** Where the way back leads when its steps are lost, as after a reload. */
function parentOf({ page, filter, trial }: Route): Route | undefined {
  if (trial) return { page, filter };
  if (page === 'overview') return undefined;
  return { page: page === 'compare' ? 'history' : 'overview' };
}

function arriveAt({ focus, scroll = 0 }: Step): void {
  scrollTo(0, scroll);
  // The host also navigates, and must not take the keyboard from the editor.
  if (!document.hasFocus()) return;
  const named = focus ? document.getElementById(focus) : null;
  const heading = document.querySelector('h1');
  if (heading) heading.tabIndex = -1;
  (named ?? heading)?.focus({ preventScroll: !named });
}

/** The keyboard follows the reader: into a page, and back to the control that led there. */
export function useRouter(): Router {
  const [route, setRoute] = useState<Route>(() => host.loadRoute() ?? { page: 'overview' });
  const way = useRef<{ route: Route; steps: Step[]; arriving?: Step }>({ route, steps: [] }).current;

  useLayoutEffect(() => {
    if (way.arriving) arriveAt(way.arriving);
    way.arriving = undefined;
  }, [route]);

  const moves = useMemo(() => {
    const replace = (next: Route): void => {
      way.route = next;
      host.saveRoute(next);
      setRoute(next);
    };
    const go = (next: Route, focus?: string): void => {
      if (JSON.stringify(next) === JSON.stringify(way.route)) return;
      const left = { route: way.route, focus: document.activeElement?.id, scroll: scrollY };
      way.steps = [...way.steps, left].slice(-MAX_STEPS);
      way.arriving = { route: next, focus };
      replace(next);
    };
    const back = (): void => {
      const parent = parentOf(way.route);
      way.arriving = way.steps.pop() ?? (parent && { route: parent });
      if (way.arriving) replace(way.arriving.route);
    };
    return { go, replace, back };
  }, []);

  return { route, ...moves, canGoBack: way.steps.length > 0 || parentOf(route) !== undefined };
}
