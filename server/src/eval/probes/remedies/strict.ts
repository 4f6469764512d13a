import { parseArguments } from '../../../base/arguments';
import { entriesOf, isObject, type Json, type JsonObject, type Path } from '../../../base/json';
import { inCurrentDialect } from '../../../tools/convert/schemas';
import { forOpenAiStrict } from '../../../tools/convert/strict';
import type { ToolDefinition } from '../../../tools/definition';
import { argumentProblems } from '../../verdicts/arguments';
import type { RouteReply } from '../../verdicts/steps';
import { caseTrial, type CaseTrial } from '../case-trial';
import { placeAt } from '../controls/witness';
import { offering, type ProbeInput, type Variant } from '../probe';

function asStrict(tool: ToolDefinition): ToolDefinition {
  if (tool.strict === true) return tool;
  const { strictByDefault, parameters, ...rest } = tool;
  const schema = forOpenAiStrict(inCurrentDialect(parameters), () => undefined);
  if (!tool.native) return { ...rest, parameters: schema, strict: true };
  // Gemini's subset cannot close an object, and Anthropic refuses an example that fails its schema.
  const { geminiKey, input_examples = [], ...native } = tool.native;
  const examples = input_examples
    .map((example) => withNulls(schema, example))
    .filter((example) => isObject(example) && argumentProblems(schema, example).length === 0);
  return {
    ...rest,
    parameters: schema,
    strict: true,
    native: { ...(examples.length > 0 && { input_examples: examples }), ...native },
  };
}

/** As a strict schema has it: null for each name that is left out. */
function withNulls(schema: JsonObject, value: Json, path: Path = []): Json {
  if (Array.isArray(value)) return value.map((item, index) => withNulls(schema, item, [...path, index]));
  if (!isObject(value)) return value;
  return Object.fromEntries([
    ...placeAt(schema, path).required.map((name): [string, Json] => [name, null]),
    ...entriesOf(value).map(([name, inner]): [string, Json] => [name, withNulls(schema, inner, [...path, name])]),
  ]);
}

function withoutNulls(reply: RouteReply): RouteReply {
  const calls = reply.calls.map((call) => ({
    ...call,
    arguments: JSON.stringify(parseArguments(call.arguments) ?? {}, (_, value: unknown) => value ?? undefined),
  }));
  return { ...reply, calls };
}

/** As the tool's own schema has it: a null is left out, unless that schema requires the name. */
function asLeftOut(schema: JsonObject, value: Json, path: Path = []): Json {
  if (Array.isArray(value)) return value.map((item, index) => asLeftOut(schema, item, [...path, index]));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    entriesOf(value)
      .filter(([name, inner]) => inner !== null || placeAt(schema, path).required.includes(name))
      .map(([name, inner]) => [name, asLeftOut(schema, inner, [...path, name])]),
  );
}

/** Offers the nearest schemas that strict decoding takes, in which null stands for a parameter left out. */
export function strict(input: ProbeInput): Variant {
  const { tools, cases } = input;
  const name = 'strict';
  if (tools.every((tool) => tool.strict === true)) return { name, notRun: 'every tool is strict already' };
  return {
    name,
    questions: offering(tools.map(asStrict), cases),
    adapt: (plain, { testCase }) => readingNulls(plain, caseTrial(plain.key, { testCase, tools }, input)),
  };
}

/** Where the calls are valid as sent, their nulls must not keep them from being exactly what was asked. */
function readingNulls(plain: CaseTrial, asWritten: CaseTrial): CaseTrial {
  function reading(replies: readonly RouteReply[]): [CaseTrial, readonly RouteReply[]] {
    const read = replies.map(withoutNulls);
    const isCloser =
      plain.judge(replies).kind === 'wrong-value' &&
      (asWritten.goesOn(read) || asWritten.judge(read).status === 'passed');
    return isCloser ? [asWritten, read] : [plain, replies];
  }
  return {
    ...plain,
    forServer(tool, args) {
      const { parameters = {} } = asWritten.tools.find(({ name }) => name === tool) ?? {};
      return asLeftOut(parameters, args) as JsonObject;
    },
    goesOn(replies) {
      const [trial, read] = reading(replies);
      return trial.goesOn(read);
    },
    judge(replies) {
      const [trial, read] = reading(replies);
      return trial.judge(read);
    },
  };
}
