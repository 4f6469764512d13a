import type { Json } from '../../../server/src/base/json';
import { reasonsFor, VERDICTS } from '../../../server/src/protocol';
import type { Conversation } from '../../../server/src/eval/results/record-parts';

const TITLES = { outcome: 'Outcome', policy: 'Policy', safety: 'Safety' };

/** For each verdict that failed, the lines that say why. */
export function failedVerdicts(conversation: Conversation): string[][] {
  return VERDICTS.map((name) => reasonsFor(name, conversation).map((reason) => `${TITLES[name]}: ${reason}`)).filter(
    (lines) => lines.length > 0,
  );
}

/** The places where the final state is wrong, as two texts. Undefined if there is none. */
export function stateDiff({ outcome }: Conversation): { expected: string; actual: string } | undefined {
  if (!outcome?.mismatches.length) return undefined;
  const shown = (value: Json | undefined): string =>
    value === undefined ? '(absent)' : JSON.stringify(value, null, 2);
  const side = (name: 'expected' | 'actual'): string =>
    outcome.mismatches.map((each) => `${each.path}: ${shown(each[name])}`).join('\n');
  return { expected: side('expected'), actual: side('actual') };
}
