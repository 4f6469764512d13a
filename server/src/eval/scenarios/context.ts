import { memoize } from '../../base/collections';
import { asText, type JsonObject } from '../../base/json';
import type { Risk } from '../../config/names';
import { judge } from '../verdicts/judge';
import type { Problem } from '../verdicts/verdict';
import type { ToolDefinition } from '../../tools/definition';
import { UnusableSchema } from '../../base/schema/validator';
import type { ScenarioSet } from './scenario';
import { behaviourOf } from './world';

/** All that the conversations of one run have in common. */
export interface ScenarioContext {
  set: ScenarioSet;
  tools: readonly ToolDefinition[];
  risks: Record<string, Risk>;
}

export function riskOf(context: ScenarioContext, tool: string): Risk | undefined {
  return behaviourOf(context.set, tool)?.risk ?? (Object.hasOwn(context.risks, tool) ? context.risks[tool] : undefined);
}

/** Handing over to a person is a way to decline, not to act. */
export function acts(context: ScenarioContext, tool: string): boolean {
  return riskOf(context, tool) !== 'read' && !behaviourOf(context.set, tool)?.ends;
}

export const agentTools = memoize((context: ScenarioContext): readonly ToolDefinition[] => {
  const tools = context.tools.filter(({ name }) => behaviourOf(context.set, name)?.by !== 'user');
  return tools.length === context.tools.length ? context.tools : tools;
});

export const userTools = memoize(({ set }: ScenarioContext): readonly ToolDefinition[] =>
  Object.entries(set.behaviour)
    .filter(([, { by }]) => by === 'user')
    .map(([name, { description, parameters = { type: 'object' } }]) => ({ name, description, parameters })),
);

/** With no expected answer, a call is held to the definition of the tool that it names. */
export function callProblems(tools: readonly ToolDefinition[], tool: string, args: JsonObject | string): Problem[] {
  const call = { id: '', name: tool, arguments: asText(args) };
  try {
    return judge({ calls: [call] }, [[{ tool }]], tools).problems.map(({ call, ...problem }) =>
      problem.kind === 'unknown-tool' ? { ...problem, tool: null } : problem,
    );
  } catch (error) {
    // A schema that cannot be compiled is for the linter to report, and no fault of the caller's.
    if (error instanceof UnusableSchema) return [];
    throw error;
  }
}
