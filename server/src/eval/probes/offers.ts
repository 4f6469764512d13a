import { getOrInsert, memoize } from '../../base/collections';
import { itemsOf, valueAt } from '../../base/json';
import type { Agent, Case } from '../cases/case';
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

/** The tools that the case's conversation has already called. */
export function calledBefore({ messages = [] }: Case): string[] {
  return messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.name));
}

/** The tools that the agent's `tool_choice` names. A provider rejects a request that does not offer them. */
export function chosenTools({ request }: Agent): string[] {
  const choice = request?.tool_choice;
  return [choice, ...itemsOf(valueAt(choice, ['allowed_tools', 'tools']))]
    .map((each) => valueAt(each, ['function', 'name']))
    .filter((name) => typeof name === 'string');
}
