import type { Run } from '../../server/src/eval/results/record';
import type { Summary } from '../../server/src/eval/results/summary';
import { host } from './host';
import type { PanelState, Route } from './messages';

/** What the shell gives each page. */
export interface ViewProps {
  state: PanelState;
  /** Of `state.run`. */
  summary: Summary | null;
  route: Route;
  /** `focus` is the id of the element that gets the keyboard on the next page. Default: its heading. */
  go: (route: Route, focus?: string) => void;
  /** Changes the route without adding a step to the way back, as a filter does. */
  replace: (route: Route) => void;
  back: () => void;
}

/** Whether the run's tools and cases are at hand: not in a report file, and not if they are a public suite's. */
export function canEdit(run: Run | null): boolean {
  return !host.isStandalone && !run?.header.suite;
}
