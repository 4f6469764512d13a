import type { Progress } from '../../models/model';
import type { Case } from '../cases/case';
import type { Trial } from '../conversation/trial';
import type { Dispatcher } from './dispatcher';
import type { TrialRecord } from '../results/record';
import { runTrial } from './runner';

export interface CrossValidation {
  checked: number;
  /** The ids on which all models agree with each other, and not with what was drafted. */
  disputed: string[];
  /** How many some model gave no answer to. */
  unanswered: number;
}

/** A case without `origin` is the user's word, and one that is disputed already waits for theirs. */
export const isUnchecked = ({ origin, disputed }: Pick<Case, 'origin' | 'disputed'>): boolean =>
  origin === 'drafted' && disputed === undefined;

/** Plays the trials on each model. `dissentOf` says how an answer departs from the draft, where that casts doubt on it. */
export async function findDisputes(
  trials: readonly Trial[],
  { validators, simulator }: { validators: readonly Dispatcher[]; simulator?: Dispatcher },
  dissentOf: (record: TrialRecord) => string | undefined,
  onProgress: (progress: Progress) => void,
): Promise<CrossValidation> {
  const records = new Map(trials.map(({ key }): [string, TrialRecord[]] => [key.case, []]));
  const total = trials.length * validators.length;
  let done = 0;
  for (const dispatcher of validators) {
    await dispatcher.forEach(trials, async (trial) => {
      const record = await runTrial(trial, 0, dispatcher, simulator);
      records.get(record.case)?.push(record);
      onProgress({ phase: 'run', message: 'Cross-validating', done: ++done, total });
    });
  }
  const disputed = [...records].flatMap(([id, answers]) => {
    const dissents = new Set(answers.map(dissentOf));
    return dissents.size === 1 && !dissents.has(undefined) ? [id] : [];
  });
  const unanswered = [...records.values()].filter((answers) => answers.some(({ status }) => status === 'errored'));
  return { checked: records.size - unanswered.length, disputed, unanswered: unanswered.length };
}
