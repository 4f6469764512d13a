import { entriesOf, itemsOf, leavesOf, type Json, type JsonObject, type Path } from '../../base/json';
import { splitName, splitText, stem } from '../../base/words/words';
import { argumentFacets, requiredNames } from '../../base/schema/schema';

const PAGING = /^(?:limit|offset|page|max|top|size|count|depth|num|results)$/;
const SEARCH_TEXT = /^(?:q|query|search|keywords?|terms?|pattern)$/;

export const holdsValue = (value: Json | undefined): boolean => leavesOf(value).some((leaf) => leaf !== '');

/** Whether the arguments of a lookup state a fact that `known`, the text of the conversation, does not. */
export function inventsValue(schema: JsonObject, args: JsonObject, known: string): boolean {
  const words = new Set(splitText(`${known} ${known.replace(/(?<=\d),(?=\d{3})/g, '')}`).map(stem));

  const invents = (value: Json, path: Path, isRequired: boolean): boolean => {
    if (value === null || typeof value === 'boolean') return false;
    const facets = argumentFacets(schema, path).map((facet) => facet.schema);
    if (Array.isArray(value)) return value.some((item, index) => invents(item, [...path, index], isRequired));
    if (typeof value === 'object') {
      const required = facets.flatMap(requiredNames);
      return entriesOf(value).some(([name, child]) => invents(child, [...path, name], required.includes(name)));
    }
    if (facets.some((facet) => facet.default === value || facet.const === value)) return false;
    if (!isRequired && facets.some((facet) => itemsOf(facet.enum).includes(value))) return false;

    const name = splitName(path.findLast((key) => typeof key === 'string') ?? '');
    if (typeof value === 'number' && name.some((word) => PAGING.test(word))) return false;
    const unknown = splitText(String(value)).filter((word) => !words.has(stem(word)));
    // A model words a search for itself, but has nowhere to take a number or an address from.
    if (SEARCH_TEXT.test(name.at(-1) ?? ''))
      return unknown.some((word) => /\d/.test(word) || String(value).includes('@'));
    return unknown.length > 0 || (isRequired && value === '');
  };
  return invents(args, [], true);
}
