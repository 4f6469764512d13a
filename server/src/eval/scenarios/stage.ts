import { memoize } from '../../base/collections';
import type { JsonObject } from '../../base/json';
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

export function riskOf(stage: ScenarioContext, tool: string): Risk | undefined {
  return behaviourOf(stage.set, tool)?.risk ?? (Object.hasOwn(stage.risks, tool) ? stage.risks[tool] : undefined);
}

export const agentTools = memoize((stage: ScenarioContext): readonly ToolDefinition[] => {
  const tools = stage.tools.filter(({ name }) => behaviourOf(stage.set, name)?.by !== 'user');
  return tools.length === stage.tools.length ? stage.tools : tools;
});

export const userTools = memoize(({ set }: ScenarioContext): readonly ToolDefinition[] =>
  Object.entries(set.behaviour)
    .filter(([, { by }]) => by === 'user')
    .map(([name, { description, parameters = { type: 'object' } }]) => ({ name, description, parameters })),
);

/** With no expected answer, a call is held to the definition of the tool that it names. */
export function callProblems(tools: readonly ToolDefinition[], tool: string, args: JsonObject | string): Problem[] {
  const call = { id: '', name: tool, arguments: typeof args === 'string' ? args : JSON.stringify(args) };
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
