import type { Json } from '../../../base/json';
import { IN_PLACE } from '../../../base/schema/schema';
import type { ToolDefinition } from '../../../tools/definition';
import { calledBefore, stepToolsOf, type Case } from '../../cases/case';
import { callsTo } from './calls';
import { placeAt } from './witness';

/** Any other valid text would do in its place: the schema names none, and ties it to no other argument. */
function isOpenText({ parameters }: ToolDefinition, name: string, value: Json): boolean {
  if (typeof value !== 'string' || value.trim() === '') return false;
  const { facets, samples, fits } = placeAt(parameters, [name]);
  return (
    !placeAt(parameters, []).facets.some((facet) => Object.keys(facet).some((keyword) => IN_PLACE.has(keyword))) &&
    !facets.some((facet) => 'enum' in facet || 'const' in facet || 'default' in facet) &&
    new Set(samples).size > 1 &&
    fits(value)
  );
}

/** Equal for cases whose controls come out the same, such as those that ask one call for different ids. */
export function shapeOf(testCase: Case, tools: readonly ToolDefinition[]): string {
  const { expect, also, because, via, before, confirm, answers } = testCase;
  const [only] = expect;
  const tool = only && expect.length === 1 && !also ? callsTo(tools).byName.get(only.tool) : undefined;
  const args = Object.entries(only?.args ?? {});
  const calls = tool
    ? { ...only, args: args.map(([name, value]) => (isOpenText(tool, name, value) ? [name] : [name, value])) }
    : expect;
  const steps = [via, before, stepToolsOf(testCase), calledBefore(testCase)];
  return JSON.stringify([calls, also, because, steps, confirm, answers?.length]);
}
