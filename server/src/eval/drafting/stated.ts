import { leavesOf, type Json } from '../../base/json';
import { normalize } from '../../base/text';
import { splitName, splitText } from '../../base/words/words';

/** A letter or digit of a script that puts spaces between words. */
const WORD_PART = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d]/u;

/** Whether the text holds the value whole: "12" is not in "order 123". */
export function statesText(text: string, value: string): boolean {
  const [whole, part] = [normalize(text), normalize(value)];
  const joins = (at: number): boolean => WORD_PART.test(whole.charAt(at - 1)) && WORD_PART.test(whole.charAt(at));
  for (let at = whole.indexOf(part); part !== '' && at >= 0; at = whole.indexOf(part, at + 1))
    if (!joins(at) && !joins(at + part.length)) return true;
  return false;
}

/** A request that shares this many words in a row with a description gives the tool away. */
const ECHO_WORDS = 7;

export function echoes(request: string, source: string, words = ECHO_WORDS): boolean {
  const [asked, told] = [splitText(request), ` ${splitText(source).join(' ')} `];
  const length = Math.min(words, asked.length);
  return asked.some(
    (_, start) => start + length <= asked.length && told.includes(` ${asked.slice(start, start + length).join(' ')} `),
  );
}

/** Whether every part of the value stands literally in the text. A boolean never does. */
export function statesValue(text: string, value: Json | undefined): boolean {
  const numbers = (text.replace(/(?<=\d),(?=\d{3})/g, '').match(/(?:(?<!\w)-)?\d+(?:\.\d+)?/g) ?? []).map(Number);
  const leaves = leavesOf(value);
  const isStated = (leaf: (typeof leaves)[number]): boolean =>
    typeof leaf === 'string'
      ? statesText(text, leaf) || (/^[a-z_]+$/i.test(leaf) && statesText(text, splitName(leaf).join(' ')))
      : numbers.some((number) => number === leaf);
  return leaves.length > 0 && leaves.every(isStated);
}

/** What looks like a concrete value (a number, address, path, quotation or name) and is not in `known`. */
export function strayValue(text: string, known: string): string | undefined {
  const values = text.match(
    /[\w.@/#-]*(?:\d|\w[@/_.]\w)[\w@/-]*|(?<=["“`「]|\s')[^"”`」']+(?=["”`」'])|(?<=[\p{Ll},:] )\p{Lu}\p{L}{2,}/gu,
  );
  return values?.find((value) => !statesText(known, value));
}
