import { groupBy } from '../../../base/collections';
import { isObject } from '../../../base/json';
import { COMBINATORS } from '../../../base/schema/schema';
import { code } from '../../../base/text';
import type { KeyRead } from '../../../tools/readers/handlers/facts';
import type { ToolSpec } from '../../../tools/toolset';
import type { Rule } from '../../rule';
import { mayHaveMoreParameters } from '../../unknowns';
import { describedIn, handledIn, withHandler, WRAPPER_SIGN, type Handled } from './handled';

const OPENERS = [...COMBINATORS, '$ref', 'patternProperties', 'if'];

function isOpen(spec: ToolSpec): boolean {
  const schema = spec.parameters;
  if (mayHaveMoreParameters(spec) || !isObject(schema)) return true;
  return Boolean(schema.additionalProperties) || OPENERS.some((keyword) => keyword in schema);
}

const isDeclared = ([{ spec }]: Handled, { key }: KeyRead): boolean => describedIn(spec).has(key);

function siteOf([, { places }]: Handled, { place }: KeyRead): string {
  return `${places[place]?.offset ?? ''} ${places[place]?.source.path ?? ''}`;
}

export const undeclaredKey: Rule = {
  id: 'undeclared-key',
  severity: 'warning',
  summary: 'A key that the handler reads and the schema does not declare.',
  *checkToolset(tools) {
    const all = handledIn(tools);
    let served: Set<string> | undefined;
    // Code that several tools share may read what only one of them declares.
    const servesAnother = (site: string): boolean =>
      (served ??= new Set(
        all.flatMap((each) => each[1].reads.filter((read) => isDeclared(each, read)).map((read) => siteOf(each, read))),
      )).has(site);
    const undeclared = all.flatMap((handled) =>
      handled[1].reads
        .filter((read) => !read.key.startsWith('_') && !isDeclared(handled, read))
        .filter((read) => !isOpen(handled[0].spec) && !servesAnother(siteOf(handled, read)))
        .map((read) => ({ handled, read })),
    );
    for (const [key, same] of groupBy(undeclared, ({ read }) => read.key)) {
      const firsts = [...groupBy(same, ({ handled }) => handled).values()].flatMap(([first]) => first ?? []);
      for (const { handled, read } of firsts.length < WRAPPER_SIGN ? firsts : []) {
        yield withHandler(handled, read, `Where ${key} is read`, (where) => ({
          path: ['name'],
          message: `The handler reads ${code(key)} (${where}), which the schema does not declare, so no model knows to send it. Declare it or stop reading it.`,
        }));
      }
    }
  },
};
