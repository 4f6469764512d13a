import type { Progress } from '../../server/src/models/model';
import type { Refusal } from '../../server/src/protocol';
import type { Run, TrialRecord } from '../../server/src/run/record';

/** What the user can do about a refusal without leaving the message. */
export type Remedy = 'setKey' | 'selectModel';

export const REMEDY_LABELS: Record<Remedy, string> = { setKey: 'Set Key', selectModel: 'Select Model' };

export type Activity =
  | { type: 'idle' }
  | { type: 'running'; model: string; progress?: Progress }
  | { type: 'cancelled' }
  | { type: 'refused'; refusal: Refusal; remedies: Remedy[] };

export interface PanelState {
  run: Run | null;
  activity: Activity;
}

/** Host to panel. */
export type Update = { type: 'set'; state: Partial<PanelState> } | { type: 'trials'; trials: TrialRecord[] };

/** Panel to host. */
export type Action =
  | { type: 'ready' | 'benchmark' | 'runAgain' | 'cancel' | 'openCases' | Remedy }
  | { type: 'reveal'; tool: string; parameter?: string; focus: boolean };

/** Where the reader is: the overview, a list of failed calls, or one call of that list. */
export interface Route {
  /** The `startedAt` of the run that the route leads into. */
  run: string;
  list?: Scope;
  /** An index into the run's trials. */
  trial?: number;
}

export type Scope = { type: 'tool'; name: string; fromSchema: boolean } | { type: 'format'; variant: string };

/** All that the panel knows of the page around it. */
export interface Host {
  /** Returns the way to unsubscribe. */
  subscribe(listener: (update: Update) => void): () => void;
  send(action: Action): void;
  loadRoute(): Route | undefined;
  saveRoute(route: Route): void;
}

export const EMPTY_STATE: PanelState = { run: null, activity: { type: 'idle' } };

/** The host keeps a copy by the same steps, to fill a panel that was hidden meanwhile. */
export function applyUpdate(state: PanelState, update: Update): PanelState {
  if (update.type === 'set') return { ...state, ...update.state };
  return state.run ? { ...state, run: { ...state.run, trials: state.run.trials.concat(update.trials) } } : state;
}
