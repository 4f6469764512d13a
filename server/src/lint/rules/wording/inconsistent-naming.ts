import { memoize } from '../../../base/collections';
import { itemsOf } from '../../../base/json';
import type { SchemaNode } from '../../../base/schema/schema';
import { code } from '../../../base/text';
import type { Tool, ToolPath, ToolSpec } from '../../../tools/toolset';
import { at, type Rule } from '../../rule';
import { parametersOf } from '../../text/parameters';
import { foldName, remembered, splitName } from '../../../base/words/words';

/** One way to write a thing that other tools may write too. */
interface Spelling {
  thing: string;
  written: string;
  node: SchemaNode;
  /** The parameter, where `written` is one of its values. */
  parameter: string | undefined;
}

const pathOf = ({ node, parameter }: Spelling): ToolPath => (parameter === undefined ? at(node) : at(node, 'enum'));

const SHORT_FORMS = new Map(
  Object.entries({
    identifier: 'id',
    number: 'num',
    no: 'num',
    repository: 'repo',
    directory: 'dir',
    message: 'msg',
    quantity: 'qty',
    description: 'desc',
    organization: 'org',
    organisation: 'org',
    language: 'lang',
    address: 'addr',
    longitude: 'lon',
    lng: 'lon',
    latitude: 'lat',
    colour: 'color',
    maximum: 'max',
    minimum: 'min',
  }),
);

const thingOf = remembered((name) =>
  /^\p{L}/u.test(name)
    ? splitName(name)
        .map((word) => SHORT_FORMS.get(word) ?? word)
        .join('')
    : name,
);

const spellingsOf = memoize((spec: ToolSpec): Spelling[] => {
  const spellings: Spelling[] = [];
  for (const { node, name } of parametersOf(spec)) {
    if (node.path.length !== 2) continue;
    const thing = thingOf(name);
    spellings.push({ thing, written: name, node, parameter: undefined });
    for (const value of itemsOf(node.schema.enum).slice(0, 3))
      if (typeof value === 'string')
        spellings.push({ thing: `${thing} ${foldName(value)}`, written: value, node, parameter: name });
  }
  return spellings;
});

interface Usage {
  tool: Tool;
  spelling: Spelling;
  count: number;
}

/** For each thing that is written in several ways, the first use of the commonest. */
function usualSpellings(tools: readonly Tool[]): Map<string, Usage> {
  const usages = new Map<string, Usage[]>();
  for (const tool of tools) {
    for (const spelling of spellingsOf(tool.spec)) {
      const ways = usages.get(spelling.thing);
      const way = ways?.find((each) => each.spelling.written === spelling.written);
      if (way) way.count++;
      else if (ways) ways.push({ tool, spelling, count: 1 });
      else usages.set(spelling.thing, [{ tool, spelling, count: 1 }]);
    }
  }
  const usual = new Map<string, Usage>();
  for (const [thing, ways] of usages)
    if (ways.length > 1)
      usual.set(
        thing,
        ways.reduce((best, way) => (way.count > best.count ? way : best)),
      );
  return usual;
}

export const inconsistentNaming: Rule = {
  id: 'inconsistent-naming',
  severity: 'warning',
  summary: 'Tools that spell one parameter or value in different ways.',
  *checkToolset(tools) {
    const usual = usualSpellings(tools);
    if (usual.size === 0) return;
    for (const tool of tools) {
      let noted: string | undefined;
      for (const spelling of spellingsOf(tool.spec)) {
        const { thing, written, parameter } = spelling;
        const rival = usual.get(thing);
        if (!rival || rival.spelling.written === written || rival.tool === tool || (parameter && parameter === noted))
          continue;
        noted = parameter;
        const others = `${code(rival.tool.spec.name)}${rival.count > 1 ? ` and ${rival.count - 1} more` : ''}`;
        yield {
          tool,
          path: pathOf(spelling),
          part: 'key',
          message: `${parameter ? `The value ${code(written)} of ${code(parameter)}` : code(written)} is ${code(rival.spelling.written)} in ${others}. Models carry a spelling from one tool to the next, so use one.`,
          related: {
            tool: rival.tool,
            path: pathOf(rival.spelling),
            message: `Written ${rival.spelling.written} here`,
          },
          // A short form is a different word, which a model is less likely to mix up.
          ...(foldName(written) !== foldName(rival.spelling.written) && { severity: 'info' }),
        };
      }
    }
  },
};
