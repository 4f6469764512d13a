import { isSameJson } from '../../base/json';
import { messagesOf, type Case, type ExpectedCall } from './case';

const asSet = (names: readonly string[] | undefined): string[] | null => (names ? [...new Set(names)].sort() : null);

/** What is asked, how the agent is answered, and what counts as right. No `via` or `free` is not an empty one. */
function termsOf(each: Case): Record<string, unknown> {
  const { expect, also = [], via, results = {}, answers = [], before = [], confirm = false } = each;
  const termsOfCall = (call: ExpectedCall): object => ({ ...call, free: asSet(call.free) });
  return {
    messages: messagesOf(each),
    expect: expect.map(termsOfCall),
    also: also.map((calls) => calls.map(termsOfCall)),
    via: asSet(via),
    before: asSet(before),
    results,
    answers,
    confirm,
  };
}

/** The ids of a run's cases that have since been corrected or deleted. Accepting a draft changes nothing. */
export function changedCases(measured: readonly Case[], current: readonly Case[]): Set<string> {
  const byId = new Map(current.map((each) => [each.id, each]));
  const hasChanged = (then: Case): boolean => {
    const now = byId.get(then.id);
    // As JSON has them, since one side comes from a run file.
    return !now || !isSameJson(termsOf(then), termsOf(now));
  };
  return new Set(measured.filter(hasChanged).map(({ id }) => id));
}
