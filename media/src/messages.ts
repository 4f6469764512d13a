import type * as z from 'zod/mini';
import type { TrialKey } from '../../server/src/eval/results/record-parts';
import type {
  CaseEdit,
  Estimate,
  HistoryItem,
  Improvement,
  LiveMode,
  Progress,
  Refusal,
  Tried,
  TrialFilter,
} from '../../server/src/protocol';
import type { Run, TrialRecord } from '../../server/src/eval/results/record';
import type { actionFormat } from './actions';

/** What the user can do about a refusal without leaving the message. */
export type RefusalAction = 'setKey' | 'selectModel' | 'usePromptMode';

export const REMEDY_LABELS: Record<RefusalAction, string> = {
  setKey: 'Set Key',
  selectModel: 'Select Model',
  usePromptMode: 'Use Prompt Mode',
};

/** A run `isFruitless` if it ended before its first trial. Any run on show is then an earlier one. */
export type Activity =
  /** `notes` are what the run that has just ended had to say after its trials, such as of its review. */
  | { type: 'idle'; notes?: string[] }
  /** `since` is in milliseconds since the epoch. */
  | { type: 'running'; model: string; since: number; progress?: Progress }
  /** `drafts` says what was drafted and saved by then. */
  | { type: 'cancelled'; drafts?: string; isFruitless?: boolean }
  | { type: 'refused'; refusal: Refusal; remedies: RefusalAction[]; isFruitless?: boolean };

type Trying = { user: string; live?: LiveMode } & (
  { type: 'asking' } | { type: 'answered'; tried: Tried } | { type: 'refused'; refusal: Refusal }
);

export type Improving = { tool: string } & (
  | { type: 'estimated'; model: string; drafter?: string; estimate: Estimate }
  | { type: 'running'; progress?: Progress }
  /** `applied` is the index of the candidate that has been written. */
  | { type: 'done'; improvement: Improvement; applied?: number }
  | { type: 'refused'; refusal: Refusal }
);

export interface PanelState {
  run: Run | null;
  /** The run's file, as `history` names it. */
  file: string | null;
  /** The run's toolset has a server, and so can be benchmarked live. */
  hasServer?: boolean;
  activity: Activity;
  /** Null until it has been read. */
  history: HistoryItem[] | null;
  /** The run that `run` is compared with. */
  baseline: Run | null;
  trying: Trying | null;
  improving: Improving | null;
  /** What has been done to the run's cases since, and still stands in their file, so that the panel does not offer it again. */
  caseEdits: CaseEdit[];
  /** About the scenarios of the run that began at `startedAt`. A run file does not hold them. */
  doubts?: { startedAt: string; messages: string[] };
}

/** Host to panel. */
export type Update =
  | { type: 'set'; state: Partial<PanelState> }
  | { type: 'trials'; trials: TrialRecord[] }
  | { type: 'navigate'; route: Route };

/** Panel to host. */
export type PanelAction = z.infer<typeof actionFormat>;

/** Where the reader is. */
export interface Route {
  page: 'overview' | 'calls' | 'try' | 'history' | 'compare' | 'improve';
  filter?: TrialFilter;
  /** One of the calls. */
  trial?: TrialKey;
}

/** All that the panel knows of the page around it. */
export interface PanelHost {
  /** A report in a file, with no editor behind it: it offers no action but `openRun` and `compare` on its history. */
  isStandalone: boolean;
  /** Returns the way to unsubscribe. */
  subscribe(listener: (update: Update) => void): () => void;
  send(action: PanelAction): void;
  loadRoute(): Route | undefined;
  saveRoute(route: Route): void;
}

export const EMPTY_STATE: PanelState = {
  run: null,
  file: null,
  activity: { type: 'idle' },
  history: null,
  baseline: null,
  trying: null,
  improving: null,
  caseEdits: [],
};

/** The host keeps a copy by the same steps, to fill a panel that was hidden meanwhile. */
export function applyUpdate(state: PanelState, update: Update): PanelState {
  if (update.type === 'set') return { ...state, ...update.state };
  if (update.type === 'navigate') return state;
  return state.run ? { ...state, run: { ...state.run, trials: state.run.trials.concat(update.trials) } } : state;
}
