import { isObject, type Json } from '../../../base/json';
import { nameWords, splitText, stem, wordsOf } from '../../../base/words/words';
import { names, type KeyValue } from '../naming';
import { isFormOf, isLightVerb, type Verbs } from './action';
import { ASSENT, IDIOMS } from './clauses';
import type { IrreversibleCall } from './cover';
import { FUNCTION_WORD, MONEY, rivalsOf, argumentText } from './mentions';

const COURTESY =
  /^(?:yeah|yep|yup|absolutely|definitely|certainly|course|great|perfect|thanks?|approved|agreed|authori[sz]e|consent|need|wish|will|should|may|we|us|ll|d|m|ve|am|going|happy|here|permanently|fully|money|amount|total|item|eligible|qualifies|checked|found|summary)$/;
const SET_PHRASE =
  /\bif (?:so|you(?:'d| would)? (?:like|want|wish|confirm|agree))\b|\b(?:ok|okay|know) if\b|\bbut (?=i |we |shall )|^\s*\d{1,2}[.)]\s/gi;
const APPOSITION = /([\w#-]+) \(([^()]{1,40})\)|([\w#-]+)(?::| is (?:an?|your)) (\p{L}+)/gu;

/** The values of the innermost records that hold `id`, such as an order's item and total. */
function recordOf(id: KeyValue, value: Json | undefined): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const fields = Object.values(value);
  const flat = fields.flatMap((each) => (typeof each === 'string' || typeof each === 'number' ? String(each) : []));
  const own =
    isObject(value) && flat.includes(String(id)) ? flat.filter((each) => each !== String(id) && each.length <= 40) : [];
  return [...own, ...fields.flatMap((each) => recordOf(id, each))];
}

/** What `id` is called in "A1 (kettle)", "the kettle (A1)" or "Item: kettle". */
export function labelsOf(id: KeyValue, said: string, { args }: IrreversibleCall): string[] {
  const isAlone = rivalsOf(said, id, args).length === 0;
  return [...said.matchAll(APPOSITION)].flatMap(([, before, inside, subject = '', noun = '']) => {
    const [left, right] = [before ?? subject, inside ?? noun];
    if (names(right, id)) return left;
    return (names(left, id) || (isAlone && /^item$/i.test(left))) && !right.includes(' ') ? right : [];
  });
}

/** The first word of `sentence` that neither asks, agrees nor describes the call. Any such word may narrow what is meant. */
export function strayWord(sentence: string, said: string, verbs: Verbs, call: IrreversibleCall): string | undefined {
  const { tool, args, keys, results } = call;
  const isOwn = (text: string): boolean => keys.some((key) => names(text, key));
  const rivals = (text: string): string[] => keys.flatMap((key) => rivalsOf(text, key, args));
  const text = sentence.replaceAll('’', "'").replace(IDIOMS, ' ').replace(SET_PHRASE, ' ');
  // Another id must stand as an equal: "A1 and A2", and not "A1 with A2".
  const equals = isOwn(text) ? text.split(/,\s| and /).flatMap((part) => (isOwn(part) ? [] : rivals(part))) : [];
  const ids = [...keys, ...equals];
  const records = ids.flatMap((id) => recordOf(id, results));
  const values = [argumentText(args), ...equals, ...records, ...ids.flatMap((id) => labelsOf(id, said, call))].join(
    ' ',
  );
  const known = new Set([...[tool.name, ...Object.keys(args)].flatMap(nameWords), ...wordsOf(values)]);
  const isOnRecord = records.some((each) => /^[\d.]+$/.test(each));
  const isKnownSum = (sum: string): boolean =>
    (values.match(/\d+(?:\.\d+)?/g) ?? []).some((each) => names(sum, each) || names(sum, Number(each) / 100));
  const isPlain = (word: string): boolean =>
    (known.has(stem(word)) &&
      (/\D/.test(word) || splitText(`${argumentText(args)} ${equals.join()}`).includes(word))) ||
    [ASSENT, COURTESY, FUNCTION_WORD].some((list) => list.test(word)) ||
    isFormOf(word, verbs) ||
    isLightVerb(word);
  return (
    rivals(text).find((id) => !equals.includes(id)) ??
    text.match(MONEY)?.find((sum) => isOnRecord && !isKnownSum(sum)) ??
    splitText(text.replace(MONEY, ' ')).find((word) => !isPlain(word))
  );
}
