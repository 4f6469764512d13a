import { entriesOf, isObject, tryParseJson, type Json, type JsonObject } from '../../server/src/base/json';
import type { Case, ExpectedCall } from '../../server/src/cases/case';
import type { Reply, ToolCall } from '../../server/src/models/model';
import type { CaseEdit } from '../../server/src/protocol';
import type { TrialRecord } from '../../server/src/run/record';
import type { FailureKind, Problem } from '../../server/src/score/verdict';

/** An answer with such a problem is wrong whatever a case expects. */
const INVALID: readonly FailureKind[] = [
  'unknown-tool',
  'malformed',
  'unknown-parameter',
  'missing-required',
  'type-coercion',
  'schema-violation',
];

/** Undefined unless they are an object. Blank and null mean none. */
export function argumentsOf(call: Pick<ToolCall, 'arguments'>): JsonObject | undefined {
  const args = tryParseJson(call.arguments.trim() || '{}');
  if (args === null) return {};
  return isObject(args) ? args : undefined;
}

const escapedMembers = (object: JsonObject): Record<string, Json> =>
  Object.fromEntries(entriesOf(object).map(([key, value]) => [key, escaped(value)]));

/** A case would read an object with a `$` key as a matcher. */
function escaped(value: Json): Json {
  if (Array.isArray(value)) return value.map(escaped);
  if (!isObject(value)) return value;
  return Object.keys(value).some((key) => key.startsWith('$')) ? { $exact: value } : escapedMembers(value);
}

/** A reply as a case would expect it, or undefined if no case could. */
export function asExpected(reply: Reply, problems: readonly Problem[]): ExpectedCall[] | undefined {
  if (reply.unparsable !== undefined || problems.some(({ kind }) => INVALID.includes(kind))) return undefined;
  const calls = reply.calls.flatMap((call) => {
    const args = argumentsOf(call);
    if (!args) return [];
    return { tool: call.name, ...(Object.keys(args).length > 0 && { args: escapedMembers(args) }) };
  });
  return calls.length === reply.calls.length ? calls : undefined;
}

/** The changes to its case that a trial invites. Those that widen the case would make this very trial pass. */
export function editsFor(trial: TrialRecord, testCase: Case | undefined): Exclude<CaseEdit, { type: 'add' }>[] {
  if (!testCase) return [];
  const { id, origin, via = [] } = testCase;
  const accept = origin === 'drafted' ? [{ type: 'accept' as const, case: id }] : [];
  if (trial.status !== 'failed' || !trial.reply) return accept;

  if (trial.recovered || trial.lookup) {
    const lookups = trial.lookup ? trial.problems.flatMap(({ tool }) => tool ?? []) : [];
    const tools = [...new Set([...(trial.detour ?? []), ...lookups])].filter((tool) => !via.includes(tool));
    return tools.length > 0 ? [...accept, { type: 'via', case: id, tools }] : accept;
  }
  // Without the right tool on offer, or after a stand-in result, the model answered another question than the case's.
  const answersCase = trial.variant !== 'removed' && !trial.routerMiss && !trial.detour;
  const calls = answersCase ? asExpected(trial.reply, trial.problems) : undefined;
  return calls ? [...accept, { type: 'also', case: id, calls }] : accept;
}

export function isDone(edit: CaseEdit, done: readonly CaseEdit[]): boolean {
  return done.some((each) => JSON.stringify(each) === JSON.stringify(edit));
}
