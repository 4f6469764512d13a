import { memoize } from '../../base/collections';
import { isObject, itemsOf, type Json, type JsonObject } from '../../base/json';
import { nameMeaning, textMeaning, WEAK } from '../../base/words/meaning';
import { firstSentence, proseOf } from '../../base/words/prose';
import { splitName } from '../../base/words/words';
import type { ToolDefinition } from '../../tools/definition';
import { argumentFacets, declares, propertyNames, requiredNames, typesOf } from '../../base/schema/schema';
import { takesFreeText } from './grounding';

/** The share of their words that two tools need in common for a request to fall between them. */
const MIN_OVERLAP = 0.25;

/** A top-level parameter, with what its references and branches say gathered. */
export interface DraftParameter {
  name: string;
  isRequired: boolean;
  /** The first of its types that is not null. */
  type: string | undefined;
  options: Json[];
  keyword(name: string): Json | undefined;
}

export const draftParametersOf = memoize(({ parameters: root }: ToolDefinition): DraftParameter[] => {
  const shapes = argumentFacets(root, []).map((facet): JsonObject => facet.schema);
  return [...new Set(shapes.flatMap(propertyNames))].map((name) => {
    const facets = argumentFacets(root, [name]).map((facet) => facet.schema);
    return {
      name,
      isRequired: shapes.flatMap(requiredNames).includes(name),
      type: facets.flatMap(typesOf).find((type) => type !== 'null'),
      options: facets.flatMap((facet) => itemsOf(facet.enum)),
      keyword: (keyword) => facets.find((facet) => facet[keyword] !== undefined)?.[keyword],
    };
  });
});

/** Its schema may admit any argument, but no caller could know of one. */
export function takesNothing(tool: ToolDefinition): boolean {
  const isOpen = ({ schema }: { schema: JsonObject }): boolean =>
    isObject(schema.additionalProperties) || isObject(schema.patternProperties) || requiredNames(schema).length > 0;
  return draftParametersOf(tool).length === 0 && !argumentFacets(tool.parameters, []).some(isOpen);
}

export const isNumber = ({ type, options }: DraftParameter): boolean =>
  (type === 'integer' || type === 'number') && options.length === 0;

export const isIdentifier = ({ name, options }: Pick<DraftParameter, 'name' | 'options'>): boolean =>
  options.length === 0 && /^(id|number|no|code|sku|zip|key|ref|reference)$/.test(splitName(name).at(-1) ?? '');

export function isDate(parameter: DraftParameter): boolean {
  const [format, description] = [parameter.keyword('format'), proseOf(parameter.keyword('description'))];
  return (
    parameter.type === 'string' &&
    (format === 'date' || format === 'date-time' || /YYYY-MM-DD|ISO.?8601/i.test(description))
  );
}

/** A fact that only the user can give: no model could fairly choose or word it. */
export function isFact(parameter: DraftParameter): boolean {
  const { name, isRequired, type, options } = parameter;
  return (
    isRequired &&
    (type === 'string' || isNumber(parameter)) &&
    options.length === 0 &&
    parameter.keyword('default') === undefined &&
    !takesFreeText(name) &&
    !isDate(parameter)
  );
}

/** "On" carries no meaning elsewhere, but here it is all that tells a tool from its opposite. */
function meaningWithSwitch(text: string): Set<string> {
  const meaning = textMeaning(text);
  return /\b(?:turn|switch)\w*(?: (?!off\b)\w+){0,3} on\b/i.test(text) ? meaning.add('on') : meaning;
}

const openingOf = memoize(({ description }: ToolDefinition) => meaningWithSwitch(firstSentence(proseOf(description))));

/** What a tool is about, by its name and first sentence. */
export const topicOf = memoize((tool: ToolDefinition): Set<string> => {
  const words = [...nameMeaning(tool.name), ...openingOf(tool)];
  return new Set(words.filter((word) => !WEAK.has(word)));
});

/** The sibling that the tool is most easily taken for, if one is near enough. */
export function nearestSibling(tool: ToolDefinition, tools: readonly ToolDefinition[]): ToolDefinition | undefined {
  const own = [...topicOf(tool)];
  let nearest: { sibling?: ToolDefinition; overlap: number } = { overlap: MIN_OVERLAP };
  for (const sibling of tools) {
    const theirs = topicOf(sibling);
    const shared = own.filter((word) => theirs.has(word)).length;
    const overlap = shared / (own.length + theirs.size - shared);
    // With no word of its own, no request could be on this tool's side of the border.
    if (shared === own.length || overlap <= nearest.overlap) continue;
    const named = [...nameMeaning(tool.name), ...nameMeaning(sibling.name)];
    // Descriptions in one house style share words such as "get" and "current", whatever they are about.
    const sharesSubject = own.some(
      (word) => word !== 'get' && theirs.has(word) && (named.includes(word) || !/^[a-z]+$/.test(word)),
    );
    if (sharesSubject) nearest = { sibling, overlap };
  }
  return nearest.sibling;
}

/** A sibling whose name or first sentence the request has the words of, with no word that only this tool has. */
export function rivalFor(
  request: string,
  tool: ToolDefinition,
  tools: readonly ToolDefinition[],
): ToolDefinition | undefined {
  const said = meaningWithSwitch(request);
  return tools.find((sibling) => {
    if ([...topicOf(tool)].some((word) => !topicOf(sibling).has(word) && said.has(word))) return false;
    return [nameMeaning(sibling.name), openingOf(sibling)].some((words) => {
      const theirs = [...words].filter((word) => !topicOf(tool).has(word));
      // People say "get" of anything: "get my money back".
      return theirs.some((word) => word !== 'get') && theirs.every((word) => said.has(word));
    });
  });
}

/** A sibling whose result may well hold this identifier: it speaks of the same thing, and does not take it. */
export function supplierOf({ name }: DraftParameter, tools: readonly ToolDefinition[]): ToolDefinition | undefined {
  const thing = [...nameMeaning(splitName(name).slice(0, -1).join('_'))];
  return tools.find(
    (tool) => thing.length > 0 && !declares(tool.parameters, name) && thing.every((word) => topicOf(tool).has(word)),
  );
}
