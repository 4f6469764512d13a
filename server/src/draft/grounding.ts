import { entriesOf, isObject, type Json, type JsonObject, type Path } from '../base/json';
import { code, literal, normalize } from '../base/text';
import { argumentFacets, argumentName, requiredNames } from '../toolset/schema';

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const DATE_OR_TIME = /^(\d{4}-\d\d-\d\d|\d\d:\d\d)/;
const MENTIONS_TIME = /\d|day\b|tomorrow|tonight|week|month|noon|[今明昨周月日点]/i;
/** Longer text than this is worded by the model under test, not copied. */
const MAX_COPIED_WORDS = 3;

export class Ungrounded extends Error {}

/**
 * Turns drafted arguments into an expectation that a model can meet from the request and its system prompt. An optional
 * value that is not there is dropped, and free text becomes a matcher. Throws `Ungrounded` for a required one.
 */
export function groundArguments(
  schema: JsonObject,
  args: JsonObject,
  request: string,
  system = '',
): Record<string, Json> {
  const text = normalize(`${request}\n${system}`);

  const groundObject = (object: JsonObject, path: Path): Record<string, Json> => {
    const required = argumentFacets(schema, path).flatMap((facet) => requiredNames(facet.schema));
    return Object.fromEntries(
      entriesOf(object).flatMap(([key, value]) => {
        try {
          return value === null ? [] : [[key, ground(value, [...path, key], required.includes(key))]];
        } catch (error) {
          if (error instanceof Ungrounded && !required.includes(key)) return [];
          throw error;
        }
      }),
    );
  };

  const ground = (value: Json, path: Path, isRequired: boolean): Json => {
    const facets = argumentFacets(schema, path).map((facet) => facet.schema);
    const ungrounded = (): Ungrounded =>
      new Ungrounded(`it does not state ${literal(value)}, the value of ${code(argumentName(path))}`);
    const isDefault =
      facets.some((facet) => facet.default === value) ||
      value === false ||
      value === '' ||
      (Array.isArray(value) && value.length === 0);
    if (isDefault && !isRequired) throw ungrounded();
    if (isObject(value)) return groundObject(value, path);
    if (Array.isArray(value)) return value.map((item, index) => ground(item, [...path, index], true));
    if (typeof value === 'boolean' || value === null) return value;

    const isStated = typeof value === 'number' ? statesNumber(text, value) : text.includes(normalize(value));
    const isChoice = facets.some((facet) => facet.enum !== undefined || facet.const !== undefined);
    const isFree = !isChoice && typeof value === 'string' && isFreeText(value, isStated);
    // A user puts a choice or a note in their own words, so only a required one is sure to have been asked for.
    if (isStated || (isRequired && (isChoice || isFree))) return isFree ? { $any: true } : value;
    if (typeof value === 'string' && DATE_OR_TIME.test(value) && MENTIONS_TIME.test(request)) return value;
    throw ungrounded();
  };

  return groundObject(args, []);
}

function statesNumber(text: string, value: number): boolean {
  const numbers = text.replace(/(?<=\d),(?=\d{3})/g, '').match(/\d+(\.\d+)?/g) ?? [];
  return (
    numbers.some((number) => Number(number) === Math.abs(value)) ||
    text.split(/\W+/).includes(NUMBER_WORDS[value] ?? ' ')
  );
}

function isFreeText(value: string, isStated: boolean): boolean {
  const words = value.trim().split(/\s+/).length + (value.match(/\p{Script=Han}{3}/gu)?.length ?? 0);
  return words > (isStated ? MAX_COPIED_WORDS : MAX_COPIED_WORDS - 1);
}
