import { getOrInsert, memoize } from '../../base/collections';
import { isObject, itemsOf, member, valueAt } from '../../base/json';
import type { Agent } from '../cases/case';
import type { ToolDefinition } from '../../tools/definition';

type Tools = readonly ToolDefinition[];

const subsetsOf = memoize<Tools, Map<string, Tools>>(() => new Map());

/** Some of the tools, in their written order. The same ones are always the same array. */
export function subset(tools: Tools, isOffered: (tool: ToolDefinition) => boolean): Tools {
  const marks = tools.map((tool) => Number(isOffered(tool)));
  if (!marks.includes(0)) return tools;
  return getOrInsert(subsetsOf(tools), marks.join(''), () => tools.filter((_, index) => marks[index]));
}

/** Computes once for each set of names, which many cases share. The names come sorted. */
export function perNames<T>(compute: (names: readonly string[]) => T): (names: readonly string[]) => T {
  const results = new Map<string, T>();
  return (names) => {
    const sorted = [...new Set(names)].sort();
    return getOrInsert(results, JSON.stringify(sorted), () => compute(sorted));
  };
}

/** The tools that the agent's `tool_choice` names. A provider rejects a request that does not offer them. */
export function chosenTools({ request }: Agent): string[] {
  const choice = request?.tool_choice;
  return [choice, ...itemsOf(valueAt(choice, ['allowed_tools', 'tools']))]
    .map((each) => valueAt(each, ['function', 'name']))
    .filter((name) => typeof name === 'string');
}

export function forcesCall({ request }: Agent): boolean {
  const choice = request?.tool_choice;
  return (
    [choice, valueAt(choice, ['allowed_tools', 'mode'])].includes('required') || member(choice, 'type') === 'function'
  );
}

/** The settings of later replies. An agent that is forced to call each time could never ask or finish. */
export function withoutForcedCall(agent: Agent): NonNullable<Agent['request']> {
  const { request = {} } = agent;
  if (!forcesCall(agent)) return request;
  const allowed = member(request.tool_choice, 'allowed_tools');
  const choice = isObject(allowed) ? { type: 'allowed_tools', allowed_tools: { ...allowed, mode: 'auto' } } : 'auto';
  return { ...request, tool_choice: choice };
}
