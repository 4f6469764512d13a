import { memoize } from '../../base/collections';
import { plural } from '../../base/text';
import type { Dispatcher } from '../runner/dispatcher';

/** How a reviewer did on the bad drafts that were planted for it. */
export interface PlantedScore {
  planted: number;
  caught: number;
}

/** One slip of a reviewer with a long record costs only its batch. Past this share, it is asked no more. */
const MAX_MISSED_SHARE = 0.2;

export const recordOf = memoize<Dispatcher, PlantedScore & { isDistrusted: boolean }>(() => ({
  planted: 0,
  caught: 0,
  isDistrusted: false,
}));

export const isDistrusted = (reviewer: Dispatcher): boolean => recordOf(reviewer).isDistrusted;

export function recordScore(reviewer: Dispatcher, { planted, caught }: PlantedScore): void {
  const record = recordOf(reviewer);
  record.planted += planted;
  record.caught += caught;
  record.isDistrusted ||= record.planted - record.caught > record.planted * MAX_MISSED_SHARE;
}

/** What the user is told of a model that failed as a reviewer. */
export function distrustNotes(reviewer: Dispatcher): string[] {
  const { planted, caught, isDistrusted } = recordOf(reviewer);
  const note = `${reviewer.model.id} cannot review drafts: it caught ${caught} of ${plural(planted, 'bad draft')} planted to test it. So only drafts whose values stand literally in the request were kept. A stronger draft model gives harder cases.`;
  return isDistrusted ? [note] : [];
}
