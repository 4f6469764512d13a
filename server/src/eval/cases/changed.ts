import { canonical } from '../../base/json';
import { messagesOf, type Case } from './case';

/** What is asked, and what counts as right. As JSON has it, since one side comes from a run file. */
function termsOf(each: Case): string {
  const { expect, also = [], via = [] } = each;
  return canonical([messagesOf(each), expect, also, via]);
}

/** The ids of a run's cases that have since been corrected or deleted. Accepting a draft changes nothing. */
export function changedCases(measured: readonly Case[], current: readonly Case[]): Set<string> {
  const byId = new Map(current.map((each) => [each.id, each]));
  const hasChanged = (then: Case): boolean => {
    const now = byId.get(then.id);
    return !now || termsOf(then) !== termsOf(now);
  };
  return new Set(measured.filter(hasChanged).map(({ id }) => id));
}
