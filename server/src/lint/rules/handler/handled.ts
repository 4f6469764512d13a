import { memoize } from '../../../base/collections';
import { proseOf } from '../../../base/words/prose';
import { placeName } from '../../../tools/locate';
import type { HandlerFacts, Placed } from '../../../tools/readers/handlers/facts';
import type { Tool, ToolPath, ToolSpec } from '../../../tools/toolset';
import { at, type ToolsetReport } from '../../rule';
import { parametersOf, type Parameter } from '../../text/parameters';

export type Handled = [tool: Tool, facts: HandlerFacts];

/** So many tools that read, or leave alone, one key point to a wrapper that supplies or reads it for them. */
export const WRAPPER_SIGN = 3;

/** The tools whose handler was found. Their facts are not in the spec, so these rules are not cached by it. */
export function handledIn(tools: readonly Tool[]): Handled[] {
  return tools.flatMap((tool): Handled[] => (tool.code?.handler ? [[tool, tool.code.handler]] : []));
}

/** A parameter with all that is said of it, and where. */
export interface Described extends Parameter {
  textPath: ToolPath;
}

/** The entry of a docstring such as `limit (int): How many.`, which many frameworks leave in the description. */
function entryOf(description: string, name: string): string {
  const lines = description.split('\n');
  const heads = lines.map((line) => /^(\s*)(?:[-*] |:param )?`?([\w$]+)`?\s*(?:\([^)]*\))?:\s*/.exec(line));
  const start = heads.findIndex((head) => head?.[2] === name);
  const head = heads[start];
  if (!head) return '';
  const end = lines.findIndex((line, index) => index > start && line.search(/\S/) <= (head[1]?.length ?? 0));
  return lines
    .slice(start, end < 0 ? undefined : end)
    .join('\n')
    .slice(head[0].length);
}

/** The top-level parameters, by name. */
export const describedIn = memoize((spec: ToolSpec): Map<string, Described> => {
  const own = parametersOf(spec).filter(({ node }) => node.path.length === 2);
  return new Map(
    own.map((parameter) => [
      parameter.name,
      parameter.text
        ? { ...parameter, textPath: at(parameter.node, 'description') }
        : { ...parameter, text: entryOf(proseOf(spec.description), parameter.name), textPath: at(parameter.node) },
    ]),
  );
});

/** A report on a tool that also names a place in its handler, in the message and as a related location. */
export function withHandler(
  [tool, facts]: Handled,
  { place }: Placed,
  label: string,
  report: (where: string) => Pick<ToolsetReport, 'path' | 'part' | 'message'>,
): ToolsetReport {
  const span = facts.places[place];
  const where = span ? placeName({ source: span.source, span }) : '';
  return { ...report(where), tool, related: { tool, path: ['handler', place], message: label } };
}
