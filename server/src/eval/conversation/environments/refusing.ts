import { unlessThrown } from '../../../base/errors';
import { UnusableSchema } from '../../../base/schema/validator';
import type { JsonObject } from '../../../base/json';
import type { ToolDefinition } from '../../../tools/definition';
import { argumentProblems } from '../../verdicts/arguments';
import type { Call, Environment } from '../environment';

/** Answers a call with the reasons against it, by default its problems, and leaves one that has none to others. */
export function refusing(
  reasonsAgainst = ({ problems = [] }: Call) => problems.map(({ message }) => message),
): Environment {
  return {
    call(call) {
      const reasons = reasonsAgainst(call);
      return reasons.length > 0 ? { error: reasons.join(' '), changes: [] } : undefined;
    },
  };
}

/** Why a server would refuse a call. It knows the definitions, and nothing of the case. */
export function refusalsOf(tools: readonly ToolDefinition[], name: string, args: JsonObject | string = ''): string[] {
  const tool = tools.find((each) => each.name === name);
  if (!tool) return ['There is no such tool.'];
  if (typeof args === 'string') return ['The arguments are not a JSON object.'];
  // Only the schemas of expected tools are checked before a run.
  const problems = unlessThrown(UnusableSchema, () => argumentProblems(tool.parameters, args)) ?? [];
  return problems.map(({ message }) => message);
}
