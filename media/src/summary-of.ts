import { memoize } from '../../server/src/base/collections';
import { summarize } from '../../server/src/eval/results/summary';

/** Each page needs it, and a large run makes it costly. */
export const summaryOf = memoize(summarize);
