import { parseArguments } from '../../server/src/base/arguments';
import { isSameJson } from '../../server/src/base/json';
import {
  escapedArguments,
  hasMatcherKey,
  type ExpectedCall,
  type FailureKind,
  type Problem,
} from '../../server/src/eval/results/record-parts';
import type { CaseEdit, Tried } from '../../server/src/protocol';

const INVALID: readonly FailureKind[] = [
  'unknown-tool',
  'malformed',
  'unknown-parameter',
  'missing-required',
  'type-coercion',
  'schema-violation',
];

/** An answer with such a problem is wrong whatever a case expects. */
export const isInvalid = ({ kind }: Problem): boolean => INVALID.includes(kind);

/** A call as a case would expect it, or undefined if no case could. */
export function asExpected(tool: string, written: string): ExpectedCall | undefined {
  const args = parseArguments(written);
  // A case has no way to name a parameter that starts with `$`.
  if (!args || hasMatcherKey(args)) return undefined;
  return { tool, ...(Object.keys(args).length > 0 && { args: escapedArguments(args) }) };
}

/** The case that a try's calls pass, or undefined if it made none that a case could expect. */
export function caseOfTry(user: string, tried: Tried): Extract<CaseEdit, { type: 'add' }> | undefined {
  const { reply, problems, route, stopped } = tried;
  const calls = route
    ? route.steps.flatMap((step) => (step.type === 'call' && !step.isLookup ? { ...step, name: step.tool } : []))
    : reply.calls;
  const expect = calls.flatMap((call) => asExpected(call.name, call.arguments) ?? []);
  if (stopped || problems.length > 0 || expect.length === 0 || expect.length < calls.length) return undefined;
  return { type: 'add', user, ...(route?.results && { results: route.results }), expect };
}

export function isDone(edit: CaseEdit, done: readonly CaseEdit[]): boolean {
  return done.some((each) => isSameJson(each, edit));
}
