import { entriesOf, isObject, leavesOf, type Json, type JsonObject } from '../../base/json';
import { escapeRegExp, normalize } from '../../base/text';
import { splitName } from '../../base/words/words';
import { argumentFacets, requiredNames } from '../../base/schema/schema';

export type KeyValue = string | number;

const ID_WORD = /^(?:ids?|uuids?|guids?|skus?|numbers?)$/;
/** Longer text is prose, which nobody reads back word for word. */
const MAX_KEY_WORDS = 5;

/** Scripts without spaces put a name right beside their own letters. */
const LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{N}]`;

/** `A1` is not named by `A12` or `A1-2`, nor `80` by `80.50`. */
function wholeToken(source: string, joiners: string): RegExp {
  const before = String.raw`(?<!${LETTER}[${joiners}]?)(?!(?<=\d,)\d{3}(?!\d))`;
  const after = String.raw`(?![${joiners}]?${LETTER})(?!(?<=\d),\d{2,3}(?!\d))`;
  return new RegExp(`${before}(?:${source})${after}`, 'gu');
}

const NUMBER = wholeToken(String.raw`\d+(?:[.,]\d+)*`, String.raw`._\-`);

/** What `1,250.50`, `1.250,50` and the like may mean. */
function readingsOf(written: string): number[] {
  return [
    ...(/^(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/.test(written) ? [written.replaceAll(',', '')] : []),
    ...(/^(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d{1,2})?$/.test(written)
      ? [written.replaceAll('.', '').replace(',', '.')]
      : []),
  ].map(Number);
}

/** Whether `text` holds `value` as a whole token, whatever its case, its `#` and the format of a number. */
export function names(text: string, value: KeyValue): boolean {
  // Markdown escapes the underscores of an id.
  const said = normalize(text).replaceAll('\\_', '_');
  const wanted = normalize(String(value)).replace(/^#(?=.)/, '');
  const source = escapeRegExp(wanted).replace(/[ _]/g, '[ _]');
  if (wholeToken(source, String.raw`._@\-${wanted.includes('/') ? '/' : ''}`).test(said)) return true;
  // Leading zeros belong to an id, and a long one would be rounded.
  const isAmount = /^(?:0|[1-9]\d{0,14})(?:\.\d+)?$/.test(wanted);
  return isAmount && (said.match(NUMBER) ?? []).flatMap(readingsOf).includes(Number(wanted));
}

const valuesIn = (value: Json): KeyValue[] =>
  leavesOf(value).flatMap((leaf) => (typeof leaf === 'boolean' || String(leaf).trim() === '' ? [] : leaf));

/** The values that tell the user what a call is about: those of `key`, else of its required ids, else of its required scalars. */
export function keyValues(schema: JsonObject, args: JsonObject, key?: readonly string[]): KeyValue[] {
  const given = entriesOf(args);
  if (key) return given.filter(([name]) => key.includes(name)).flatMap(([, value]) => valuesIn(value));
  const requiredByName = argumentFacets(schema, []).flatMap((facet) => requiredNames(facet.schema));
  const required = given.filter(([name]) => requiredByName.includes(name));
  const ids = required.filter(([name]) => ID_WORD.test(splitName(name).at(-1) ?? ''));
  if (ids.length > 0) return ids.flatMap(([, value]) => valuesIn(value));
  return required
    .flatMap(([, value]) => [value].flat().filter((item) => !isObject(item)))
    .flatMap(valuesIn)
    .filter((value) => normalize(String(value)).split(' ').length <= MAX_KEY_WORDS);
}
