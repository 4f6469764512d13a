import { parseArguments } from '../../server/src/base/arguments';
import {
  escapedArguments,
  hasMatcherKey,
  type Case,
  type ExpectedCall,
  type FailureKind,
  type Problem,
  type Reply,
  type ToolDefinition,
} from '../../server/src/eval/results/record-parts';
import type { CaseEdit } from '../../server/src/protocol';
import type { TrialRecord } from '../../server/src/eval/results/record';
import { isPlainBreach } from './plain-breach';

/** An answer with such a problem is wrong whatever a case expects. */
const INVALID: readonly FailureKind[] = [
  'unknown-tool',
  'malformed',
  'unknown-parameter',
  'missing-required',
  'type-coercion',
  'schema-violation',
];

/** A reply as a case would expect it, or undefined if no case could. */
export function asExpected(reply: Reply, problems: readonly Problem[]): ExpectedCall[] | undefined {
  if (reply.unparsable !== undefined || problems.some(({ kind }) => INVALID.includes(kind))) return undefined;
  const calls = reply.calls.flatMap((call) => {
    const args = parseArguments(call.arguments);
    // A case has no way to name a parameter that starts with `$`.
    if (!args || hasMatcherKey(args)) return [];
    return { tool: call.name, ...(Object.keys(args).length > 0 && { args: escapedArguments(args) }) };
  });
  return calls.length === reply.calls.length ? calls : undefined;
}

/** The changes to its case that a trial invites. Those that widen the case would make this very trial pass. */
export function editsFor(
  trial: TrialRecord,
  testCase: Case | undefined,
  tools: readonly ToolDefinition[],
): Exclude<CaseEdit, { type: 'add' }>[] {
  if (!testCase) return [];
  const { id, origin, via = [] } = testCase;
  const accept = origin === 'drafted' ? [{ type: 'accept' as const, case: id }] : [];
  if (trial.status !== 'failed' || !trial.reply) return accept;

  if (trial.recovered || trial.lookup) {
    const lookups = trial.lookup ? trial.problems.flatMap(({ tool }) => tool ?? []) : [];
    const steps = [...new Set([...(trial.detour ?? []), ...lookups])].filter((tool) => !via.includes(tool));
    return steps.length > 0 ? [...accept, { type: 'via', case: id, tools: steps }] : accept;
  }
  // Without the right tool on offer, or after a neutral result, the model answered another question than the case's.
  const answersCase = trial.variant !== 'removed' && !trial.routerMiss && !trial.detour;
  // The verdict says nothing of the arguments of a call that was not expected.
  const isValid = trial.reply.calls.every((call) => {
    const schema = tools.find(({ name }) => name === call.name)?.parameters;
    return schema !== undefined && !isPlainBreach(schema, parseArguments(call.arguments) ?? {});
  });
  const calls = answersCase && isValid ? asExpected(trial.reply, trial.problems) : undefined;
  return calls ? [...accept, { type: 'also', case: id, calls }] : accept;
}

export function isDone(edit: CaseEdit, done: readonly CaseEdit[]): boolean {
  return done.some((each) => JSON.stringify(each) === JSON.stringify(edit));
}
