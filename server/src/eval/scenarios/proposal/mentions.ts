import { entriesOf, type JsonObject } from '../../../base/json';
import { splitName, splitText, stem } from '../../../base/words/words';
import { names, type KeyValue } from '../naming';

const TOKEN = /[\p{L}\p{N}_/][\p{L}\p{N}_@./-]*[\p{L}\p{N}]|\p{N}/gu;
export const MONEY =
  /[$€£¥₹]\s?\d[\d.,]*|\d[\d.,]{0,30}\s?(?:[$€£¥₹]|(?:usd|eur|gbp|dollars?|euros?|pounds?|cents?)\b)|\b(?:usd|eur|gbp) ?\d[\d.,]*/gi;
const MONEY_NAME = /^(?:amount|price|total|sum|cost|fee|cents|usd|eur)$/;
export const FUNCTION_WORD =
  /^(?:an?|the|this|that|these|those|it|its|them|they|you|your|i|me|my|we|is|are|was|be|have|has|for|of|in|on|at|to|from|with|as|and|now|then|please|right|away|today|full|back|so|both|all|following|above|below|listed|described|original|payment|method|card|yes|s)$/;

/** Values of one kind share a shape: `R-1042` and `S-77`, `XEHM4B` and `LU15PA`, or two addresses. */
function shapesOf(token: string): string[] {
  if (token.includes('@')) return ['address'];
  if (token.includes('/')) return ['path'];
  if (/^\d+$/.test(token)) return [`${token.length} digits`];
  if (/\.[a-z]\w{0,3}$/i.test(token)) return ['file'];
  if (!/\d|^[A-Z]{5,}$/.test(token)) return [];
  return [token.replace(/\d+/g, '0').replace(/\p{L}/gu, 'a'), ...(token.length > 4 ? [`${token.length} signs`] : [])];
}

export const hasShape = (key: KeyValue): boolean => shapesOf(String(key)).length > 0;

export const argumentText = (args: JsonObject): string => JSON.stringify(Object.values(args)).replaceAll(',', ' ');

/** The values in `text` that could stand where `key` does, and are none of the call's own. */
export function rivalsOf(text: string, key: KeyValue, args: JsonObject): string[] {
  const shapes = shapesOf(String(key).replace(/^#/, ''));
  const tokens =
    text
      .replace(MONEY, ' ')
      .replace(/^\s*\d{1,2}[.)]\s/gm, '')
      .match(TOKEN) ?? [];
  return tokens.filter(
    (token) => shapesOf(token).some((shape) => shapes.includes(shape)) && !names(argumentText(args), token),
  );
}

/** The stems of the words that say what a text is about. */
export function topicsOf(text: string): string[] {
  const prose = text.replace(MONEY, ' ').replace(TOKEN, (token) => (/\d/.test(token) ? ' ' : token));
  return splitText(prose)
    .filter((word) => !FUNCTION_WORD.test(word) && word !== 'no')
    .map(stem);
}

/** The call's sums of money. */
export function amountsOf(args: JsonObject): number[] {
  const sums = entriesOf(args).filter(([name]) => splitName(name).some((word) => MONEY_NAME.test(word)));
  return sums.map(([, value]) => Number(value)).filter((value) => value > 0);
}
