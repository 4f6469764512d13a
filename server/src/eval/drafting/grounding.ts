import { entriesOf, isObject, itemsOf, type Json, type JsonObject, type Path } from '../../base/json';
import { code, literal, normalize } from '../../base/text';
import type { Agent } from '../cases/case';
import { nameMeaning, textMeaning } from '../../base/words/meaning';
import { foldName, splitName, splitText } from '../../base/words/words';
import { argumentFacets, argumentName, requiredNames } from '../../base/schema/schema';
import { relativeDays, statesDate, statesNumber, statesText, statesTime } from './stated';

const DATE = /^(\d{4}-\d\d-\d\d)(?:([T ])(\d\d:\d\d)|$)/;
const TIME = /^\d\d:\d\d/;
/** Longer text than this is worded by the model under test, not copied. */
const MAX_COPIED_WORDS = 3;
const SEARCH_TEXT = /^(q|query|keywords?|topic|terms?|search)$/;
const PROSE =
  /^(reason|message|notes?|comment|description|text|content|body|summary|title|subject|question|prompt|thought|feedback|instructions?)$/;
const PROGRAM = /^(sql|statement|command|cmd|code|script|function|expression)$/;
const PHONE = /^((tele)?phone|tel|mobile|fax)$/;
const PATH = /^(paths?|files?|filename|filepath|dir|directory|folder|source|destination)$/;
const IN_ORDER = /^(args|argv|arguments|command|cmd|steps|order|sort|by|route|waypoints|stops|columns|keys)$/;
const DENIAL = /(?:\b(?:not|no|never|without|non)\b|n't)(?:[ -]+\p{L}+){1,3}/giu;
const PLACEHOLDER =
  /^(string|value|unknown|none|null|n\/a|x{3,}|\.{3}|[<[{]+[\w -]+[>\]}]+|(your|my|some)[_ -].*(id|key|name|here))$/i;

/** A draft is no fair test. The message says why, to the model that wrote it. */
export class Unfair extends Error {}

const lastWord = (name: string): string => splitName(name).at(-1) ?? '';

/** Whether a parameter of this name takes text that each caller words in their own way. */
export const takesFreeText = (name: string): boolean => SEARCH_TEXT.test(lastWord(name)) || PROSE.test(lastWord(name));

/** Also the parameter's own name, alone or with a counter: `SHOP_ID_1` for `id`, `Type1` for `linkType`. */
function isPlaceholder(value: string, name: string): boolean {
  const counted = /^(\w+)_\d\d?$/.exec(value)?.[1] ?? '';
  return (
    PLACEHOLDER.test(value) ||
    /^(\p{L}{3,})\d$/u.exec(value)?.[1]?.toLowerCase() === lastWord(name) ||
    foldName(value) === foldName(name) ||
    (counted !== '' && foldName(counted).endsWith(foldName(name)))
  );
}

export function sharesMeaning(text: string, words: ReadonlySet<string>): boolean {
  return [...textMeaning(text)].some((word) => words.has(word));
}

export function statesChoice(text: string, option: Json): boolean {
  if (typeof option === 'number') return statesNumber(text, option);
  return typeof option === 'string' && (statesText(text, option) || statesText(text, splitName(option).join(' ')));
}

/**
 * Turns drafted arguments into an expectation that a model can meet from what was `said` and from its system prompt. An
 * optional value that is not there is dropped, and free text becomes a matcher. Throws `Unfair` for a required one.
 * `paraphrased` names a parameter whose choice is asked for in other words.
 */
export function groundArguments(
  schema: JsonObject,
  args: JsonObject,
  said: string,
  { system = '', now }: Agent,
  paraphrased?: string,
): Record<string, Json> {
  const text = `${said}\n${system}`;

  const groundObject = (object: JsonObject, path: Path): Record<string, Json> => {
    const required = argumentFacets(schema, path).flatMap((facet) => requiredNames(facet.schema));
    return Object.fromEntries(
      entriesOf(object).flatMap(([key, value]) => {
        const isRequired = required.includes(key) || key === paraphrased;
        try {
          // Such a key would be read as a matcher.
          return value === null || key.startsWith('$') ? [] : [[key, ground(value, [...path, key], isRequired)]];
        } catch (error) {
          if (error instanceof Unfair && !isRequired) return [];
          throw error;
        }
      }),
    );
  };

  const ground = (value: Json, path: Path, isRequired: boolean): Json => {
    const expected = expectation(value, path, isRequired);
    if (expected !== undefined) return expected;
    throw new Unfair(`it does not state ${literal(value)}, the value of ${code(argumentName(path))}.`);
  };

  const expectation = (value: Json, path: Path, isRequired: boolean): Json | undefined => {
    const facets = argumentFacets(schema, path).map((facet) => facet.schema);
    const name = path.findLast((key) => typeof key === 'string') ?? '';
    const byDefault = facets.find((facet) => facet.default !== undefined)?.default ?? false;
    if (!isRequired && value === byDefault) return undefined;
    if (isObject(value)) {
      const members = groundObject(value, path);
      return isRequired || Object.keys(members).length > 0 ? members : undefined;
    }
    if (Array.isArray(value)) {
      if (value.length === 0) return undefined;
      const items = value.map((item, index) => ground(item, [...path, index], true));
      const isSet = value.every((item) => typeof item === 'string') && !IN_ORDER.test(lastWord(name));
      return items.length > 1 && isSet ? { $unordered: items } : items;
    }
    if (value === null) return value;
    if (typeof value === 'boolean') {
      const denied = said.match(DENIAL)?.some((phrase) => sharesMeaning(phrase, nameMeaning(name))) ?? false;
      if (sharesMeaning(said, nameMeaning(name))) return value && denied ? undefined : value;
      return isRequired ? { $any: true } : undefined;
    }

    const options = facets.flatMap((facet) => (facet.const === undefined ? itemsOf(facet.enum) : [facet.const]));
    if (options.length > 0) {
      if (statesChoice(said, value)) return value;
      if (isRequired && options.length === 1) return value;
      // Code cannot tell a choice in other words from none at all, so it trusts only one that it asked for.
      return name === paraphrased && !options.some((option) => statesChoice(said, option)) ? value : undefined;
    }
    if (typeof value === 'number') return statesNumber(text, value) ? value : undefined;
    if (isPlaceholder(value, name))
      throw new Unfair(`${literal(value)} is a placeholder, not a real value of ${code(argumentName(path))}.`);
    if (DATE.test(value)) return statesText(text, value) ? value : dateExpectation(value, said, now);
    if (TIME.test(value)) return statesTime(said, value) ? { $contains: value.slice(0, 5) } : undefined;
    return textExpectation(value, name, text, isRequired);
  };

  return groundObject(args, []);
}

function dateExpectation(value: string, said: string, now: string | undefined): Json | undefined {
  const [, day = '', separator = '', time] = DATE.exec(value) ?? [];
  if (!statesDate(said, day, now) && !(now && relativeDays(said, now).includes(day))) return undefined;
  if (time === undefined) return day;
  if (!statesTime(said, time)) return { $contains: day };
  // The user means their own clock, which a call may write as it reads or as the same instant in another zone.
  const asRead = { $contains: `${day}${separator}${time}` };
  const zone = /[+-]\d\d:\d\d$/.exec(now ?? '')?.[0];
  return zone ? { $oneOf: [asRead, `${day}T${time}:00${zone}`] } : asRead;
}

function textExpectation(value: string, name: string, text: string, isRequired: boolean): Json | undefined {
  const isStated = statesText(text, value);
  // A description may ask for a phone number in another form than the user's.
  const digits = splitName(name).some((word) => PHONE.test(word)) ? value.match(/\d/g) : null;
  if (isStated && digits) return { $regex: `${digits.join('\\D*')}$` };
  if (PATH.test(lastWord(name)) && /[./\\]/.test(value) && text.includes(value)) return { $exact: value };
  const words = value.trim().split(/\s+/).length + (value.match(/\p{Script=Han}{3}/gu)?.length ?? 0);
  if (!takesFreeText(name) && words <= MAX_COPIED_WORDS) return isStated ? value : undefined;
  // Only prose and programs are the caller's to write; an address or a name must be given.
  const isComposed = takesFreeText(name) || PROGRAM.test(lastWord(name));
  if (!isStated)
    return isRequired && isComposed && sharesMeaning(text, textMeaning(value)) ? { $any: true } : undefined;
  const isQuoted = ['"', "'", '“', '「'].some((mark) => normalize(text).includes(mark + normalize(value)));
  const isKeyword = SEARCH_TEXT.test(lastWord(name)) && splitText(value).length === 1;
  // A number with spaces in it is still copied.
  if (!takesFreeText(name) && !/\p{L}{2}/u.test(value)) return value;
  // So is an address, though its commas and spaces are the caller's.
  if (!isComposed && /\d/.test(value)) return { $regex: (value.match(/\p{L}+|\p{N}+/gu) ?? []).join('[\\s,.#/，-]*') };
  return isQuoted || isKeyword ? { $contains: value } : { $any: true };
}
