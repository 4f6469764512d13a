import { entriesOf, fromPointer, isObject, isSameJson, leavesOf, member, valueAt } from '../../base/json';
import type { Json, JsonObject } from '../../base/json';
import { UnusableSchema } from '../../base/schema/validator';
import { HIDDEN } from '../../base/secrets';
import { code, listOf } from '../../base/text';
import type { ToolDefinition } from '../../tools/definition';
import type { ExpectedCall } from '../cases/case';
import { argumentProblems } from '../verdicts/arguments';
import type { Attempt, SentCall } from '../verdicts/attempt';
import { escapedArguments } from '../verdicts/case-from-call';
import { readings } from '../verdicts/coercion';

interface ValidCall {
  tool: string;
  args: JsonObject;
}

/**
 * What a case should expect of a reply that had a faulty call, by the tools as they are now. Where the conversation
 * does not show that, it is `valid`, the parts that were not at fault, and the case is disputed until the user has
 * completed it.
 */
export function rightAnswer(
  attempt: Attempt,
  valid: readonly ExpectedCall[],
  tools: readonly ToolDefinition[],
): { expect: ExpectedCall[]; disputed?: string } {
  const right = unlessUnusable(() => rightCalls(attempt, tools)) ?? [];
  const open = new Set(attempt.calls.filter((_, index) => !right[index]).map(({ tool }) => code(tool)));
  if (open.size === 0) {
    const calls = right.flatMap((call) => call ?? []).map(({ tool, args }) => ({ tool, args: nameable(args) }));
    return { expect: calls.map(withoutHidden) };
  }
  return {
    expect: valid.map(withoutHidden),
    disputed: `The conversation does not show what is right in place of the call to ${listOf([...open])}. Complete \`expect\`, or make it [] if the agent should ask. Then delete this line.`,
  };
}

/** A schema that cannot be compiled shows no call to be right. */
function unlessUnusable<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof UnusableSchema) return undefined;
    throw error;
  }
}

/** A case has no way to name a parameter that starts with `$`. */
const nameable = (args: JsonObject): Record<string, Json> =>
  escapedArguments(Object.fromEntries(entriesOf(args).filter(([name]) => !name.startsWith('$'))));

/** What stands in for a secret is not the value to send. */
function withoutHidden({ tool, args }: ExpectedCall): ExpectedCall {
  const known = entriesOf(args).filter(([, value]) => !leavesOf(value).some((leaf) => String(leaf).includes(HIDDEN)));
  return known.length > 0 ? { tool, args: Object.fromEntries(known) } : { tool };
}

/** For each call, the one that is right in its place, if there is exactly one. */
function rightCalls({ calls, retries }: Attempt, tools: readonly ToolDefinition[]): (ValidCall | undefined)[] {
  const schemaOf = (tool: string): JsonObject | undefined => tools.find(({ name }) => name === tool)?.parameters;
  const asValid = ({ tool, args, failed }: SentCall): ValidCall | undefined => {
    const schema = schemaOf(tool);
    return schema && !failed && isObject(args) && argumentProblems(schema, args).length === 0
      ? { tool, args }
      : undefined;
  };
  const plain = calls.map((call) => asValid(call) ?? repaired(call, schemaOf(call.tool)));
  const later = retries
    .flatMap((retry) => asValid(retry) ?? [])
    .filter((retry) => !plain.some((call) => call && isSameJson(call, retry)));
  const found = calls.map(
    (call, index) => plain[index] ?? only(later.filter((retry) => isRetryOf(call, retry, schemaOf(call.tool)))),
  );
  // One retry cannot stand for two calls.
  return found.map((call) => (found.filter((other) => other === call).length === 1 ? call : undefined));
}

const only = <T>(items: readonly T[]): T | undefined => (items.length === 1 ? items[0] : undefined);

/** It keeps all that was not at fault. A call to a tool that does not exist is known only by its arguments. */
function isRetryOf({ tool, args }: SentCall, retry: ValidCall, schema: JsonObject | undefined): boolean {
  if (!schema) return entriesOf(args).length > 0 && isSameJson(args, retry.args);
  if (tool !== retry.tool) return false;
  if (!isObject(args)) return true;
  const faulty = new Set(argumentProblems(schema, args).map(({ parameter = '' }) => fromPointer(parameter)[0]));
  return entriesOf(args).every(([name, value]) => faulty.has(name) || isSameJson(value, member(retry.args, name)));
}

/** The call with each value of the wrong type converted without loss, if that makes it valid. */
function repaired({ tool, args }: SentCall, schema: JsonObject | undefined): ValidCall | undefined {
  if (!schema || !isObject(args)) return undefined;
  const problems = argumentProblems(schema, args);
  if (problems.length === 0 || problems.some(({ kind }) => kind !== 'type-coercion')) return undefined;
  const mended = structuredClone(args);
  for (const { parameter = '' } of problems) {
    const path = fromPointer(parameter);
    const [key = '', holder] = [path.at(-1), valueAt(mended, path.slice(0, -1)) as JsonObject];
    const sent = valueAt(mended, path);
    if (sent === undefined || path.length === 0) return undefined;
    const fits = (value: Json): boolean => {
      holder[key] = value;
      return argumentProblems(schema, mended).every((left) => !`${left.parameter ?? ''}/`.startsWith(`${parameter}/`));
    };
    // Text such as "a, b" may be one item or two, so a list of the value itself is no plain repair.
    if (!readings(sent).some(fits)) return undefined;
  }
  return argumentProblems(schema, mended).length === 0 ? { tool, args: mended } : undefined;
}
