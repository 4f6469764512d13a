import { createHash } from 'node:crypto';
import { canonical, fromPointer, valueAt } from '../../base/json';
import { argumentName, declarationOf } from '../../base/schema/schema';
import { code } from '../../base/text';
import type { ToolDefinition } from '../../tools/definition';
import { locate, locateParameter, type Place } from '../../tools/locate';
import type { Tool } from '../../tools/toolset';
import type { Ambiguity } from './case';

/** Stands for the definitions that an ambiguity concerns, as they are now. */
export function digestOfAmbiguous(
  { tool, sibling }: Pick<Ambiguity, 'tool' | 'sibling'>,
  tools: readonly ToolDefinition[],
): string {
  const concerned = [tool, sibling].map((name) => {
    const { description, parameters } = tools.find((each) => each.name === name) ?? {};
    return [description, parameters];
  });
  return createHash('sha256').update(canonical(concerned)).digest('hex').slice(0, 12);
}

/** Those whose definitions have not been edited since. */
export function standingAmbiguities(found: readonly Ambiguity[], tools: readonly ToolDefinition[]): Ambiguity[] {
  return found.filter((each) => each.digest === digestOfAmbiguous(each, tools));
}

/** Two with one topic concern the same words, and one edit settles both. */
export function ambiguityTopic({ tool, parameter, sibling }: Ambiguity): string {
  return canonical([[tool, sibling].sort(), parameter ? [tool, parameter] : []]);
}

/** The latest ambiguity on each topic. */
export function latestAmbiguities(found: readonly Ambiguity[]): Ambiguity[] {
  return [...new Map(found.map((each) => [ambiguityTopic(each), each])).values()];
}

/** The words to edit: the description of the parameter or of the tool, and its name where it has none. */
export function locateAmbiguous(tool: Tool, parameter = ''): Place {
  const { description, parameters } = tool.spec;
  const declared = declarationOf(parameters, fromPointer(parameter));
  if (declared.length === 0) return locate(tool, description ? ['description'] : ['name']);
  const path = [...declared, 'description'];
  return valueAt(parameters, path) ? locate(tool, ['parameters', ...path]) : locateParameter(tool, parameter);
}

export function describeAmbiguity({ tool, parameter, sibling, request, readings, by }: Ambiguity): string {
  const subject = parameter ? `${code(argumentName(fromPointer(parameter)))} of ${code(tool)}` : code(tool);
  const doubt =
    sibling === undefined ? `${subject} can be read in two ways` : `${subject} can be confused with ${code(sibling)}`;
  return [
    `${doubt} (model-judged by ${by}).`,
    `Request: ${request}`,
    `One reading: ${readings[0]}`,
    `The other: ${readings[1]}`,
  ].join('\n');
}
