import type { Trial } from '../conversation/trial';
import type { Dispatcher } from './dispatcher';
import type { TrialRecord } from '../results/record';
import { runTrial } from './runner';

/** How a run's trials get their replies. */
export interface Player {
  /** It takes too little time to tell of its progress. */
  isInstant?: boolean;
  forEach: Dispatcher['forEach'];
  play(trial: Trial, offer: number): Promise<TrialRecord>;
}

export function asking(agent: Dispatcher, simulator?: Dispatcher): Player {
  return {
    forEach: (items, work) => agent.forEach(items, work),
    play: (trial, offer) => runTrial(trial, offer, agent, simulator),
  };
}

/** For replies that are at hand already, and so need no schedule, retry, cache or budget. */
export function replaying(play: Player['play']): Player {
  return {
    isInstant: true,
    async forEach(items, work) {
      for (const item of items) await work(item);
    },
    play,
  };
}
