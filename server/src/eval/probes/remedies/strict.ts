import { parseArguments } from '../../../base/arguments';
import type { Reply } from '../../../models/model';
import { inCurrentDialect } from '../../../tools/convert/schemas';
import { forOpenAiStrict } from '../../../tools/convert/strict';
import type { ToolDefinition } from '../../../tools/definition';
import { caseTrial } from '../case-trial';
import { offering, type ProbeInput, type Variant } from '../probe';

function asStrict(tool: ToolDefinition): ToolDefinition {
  if (tool.strict === true) return tool;
  const { strictByDefault, parameters, ...rest } = tool;
  return { ...rest, parameters: forOpenAiStrict(inCurrentDialect(parameters), () => undefined), strict: true };
}

function withoutNulls(reply: Reply): Reply {
  const calls = reply.calls.map((call) => ({
    ...call,
    arguments: JSON.stringify(parseArguments(call.arguments) ?? {}, (_, value: unknown) => value ?? undefined),
  }));
  return { ...reply, calls };
}

/** Offers the nearest schemas that strict decoding takes, in which null stands for a parameter left out. */
export function strict(input: ProbeInput): Variant {
  const { tools, cases } = input;
  const name = 'strict';
  if (tools.every((tool) => tool.strict === true)) return { name, notRun: 'every tool is strict already' };
  return {
    name,
    questions: offering(tools.map(asStrict), cases),
    adapt: (plain, { testCase }) => ({
      ...plain,
      judge(replies) {
        const verdict = plain.judge(replies);
        if (verdict.kind !== 'wrong-value') return verdict;
        // The call is valid as sent. Its nulls must not keep it from being exactly what was asked.
        const read = caseTrial(plain.key, { testCase, tools }, input).judge(replies.map(withoutNulls));
        return read.status === 'passed' ? read : verdict;
      },
    }),
  };
}
