import { itemsOf, type Json } from '../../../base/json';
import { code, listOf, literal } from '../../../base/text';
import type { ToolPath } from '../../../tools/toolset';
import { at, type Rule } from '../../rule';
import { choicesOf } from '../../text/choices';
import { describedIn, handledIn, withHandler, type Described } from './handled';

/** Code often changes the case or the type of a value before it compares. */
const folded = (value: Json): string => JSON.stringify(value).replaceAll('"', '').toLowerCase();

function offerOf(parameter: Described): { values: Json[]; path: ToolPath } {
  const { facets, node, textPath } = parameter;
  const values = facets.flatMap((facet) => itemsOf(facet.enum));
  if (values.length > 0) return { values, path: node.schema.enum ? at(node, 'enum') : at(node) };
  return { values: choicesOf(parameter)?.values ?? [], path: textPath };
}

export const refusedValue: Rule = {
  id: 'refused-value',
  severity: 'warning',
  summary: 'An offered value or a default that the handler refuses.',
  *checkToolset(tools) {
    for (const handled of handledIn(tools)) {
      for (const refusal of handled[1].refusals) {
        const parameter = describedIn(handled[0].spec).get(refusal.key);
        if (!parameter) continue;
        const accepted = new Set(refusal.accepted.map(folded));
        // An empty value means that none is given, which the code may treat apart.
        const isRefused = (value: Json): boolean => Boolean(value) && !accepted.has(folded(value));
        const { values, path } = offerOf(parameter);
        // With nothing in common, the value is turned into another on its way.
        if (values.length > 0 && !values.some((value) => accepted.has(folded(value)))) continue;
        const name = code(refusal.key);
        const preset = parameter.node.schema.default ?? null;
        if (isRefused(preset)) {
          yield withHandler(handled, refusal, 'Where it is refused', (where) => ({
            path: at(parameter.node, 'default'),
            message: `The code refuses the default of ${name}, ${literal(preset)} (${where}), so a call that relies on it fails. It takes ${listOf(refusal.accepted.slice(0, 12).map(literal), 'or')}.`,
          }));
        }
        const refused = values.filter((value) => value !== preset && isRefused(value));
        if (refused.length === 0) continue;
        yield withHandler(handled, refusal, 'Where it is refused', (where) => ({
          path,
          message: `${name} offers ${listOf(refused.map(literal))}, which the code refuses (${where}). Handle ${refused.length > 1 ? 'them' : 'it'} or stop offering ${refused.length > 1 ? 'them' : 'it'}.`,
        }));
      }
    }
  },
};
