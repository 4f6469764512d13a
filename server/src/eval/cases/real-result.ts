import { asText, entriesOf, leavesOf, nestsDeeper, tryParseJson, type Json } from '../../base/json';
import { splitText } from '../../base/words/words';
import { withoutKeys } from './keys';

/** In characters, about. What a case needs is kept beyond it. */
export const RESULT_ROOM = 1500;
const MIN_ROOM = 120;
/** Of a list, so that the right item stands among look-alikes. */
const ITEMS = { least: 4, most: 12 };
/** An object with more members is a table by key. */
const MAX_MEMBERS = 30;
const MAX_DEPTH = 40;
const PIECE = /[^\n]{0,200}\n|[^\n]{1,200} |[^\n]{1,200}/gu;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const GAP = '…\n';

/** What a case is about. */
export interface Focus {
  /** The arguments of the calls that follow. Wherever the result holds their values, it still will. */
  needs?: Json;
  /** Parts that share its words are kept before others. */
  request?: string;
}

interface Sought {
  values: string[];
  words: Set<string>;
}

/** What a server said, as an entry of a case's `results`: short, with no key in it, and JSON if it was. */
export function realResult(text: string, { needs, request = '' }: Focus = {}, room = RESULT_ROOM): Json {
  const values = [...new Set(leavesOf(needs).flatMap((leaf) => (typeof leaf === 'boolean' ? [] : String(leaf) || [])))];
  const words = new Set([request, ...values].flatMap((each) => splitText(each)));
  const data = dataIn(text);
  // An edit of a JSON file quotes its very text, spaces and all.
  const keepsValues = values.every((value) => !text.includes(value) || asText(data).includes(value));
  return trimmed(withoutKeys(keepsValues ? data : text, process.env), { values, words }, room);
}

function dataIn(text: string): Json {
  const parsed = tryParseJson(text);
  if (typeof parsed !== 'object' || parsed === null || nestsDeeper(parsed, MAX_DEPTH)) return text;
  // As a number, a long id would lose its last digits.
  const isTooLong = (token: string): boolean => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  return tryParseJson(text.replace(STRING_OR_NUMBER, (token) => (isTooLong(token) ? `"${token}"` : token))) ?? text;
}

function trimmed(value: Json, sought: Sought, room: number): Json {
  if (asText(value).length <= Math.max(room, MIN_ROOM)) return value;
  if (typeof value === 'string') return trimmedText(value, sought, Math.max(room, MIN_ROOM));
  const entries = Array.isArray(value) ? [...value.entries()] : entriesOf(value);
  const parts = entries.map(([key, inner]) => [...(typeof key === 'string' ? [key] : []), ...textsOf(inner)]);
  const isRecord = !Array.isArray(value) && entries.length <= MAX_MEMBERS;
  const fitting = Math.floor((room * entries.length) / asText(value).length);
  const count = isRecord ? entries.length : Math.min(ITEMS.most, Math.max(fitting, room > MIN_ROOM ? ITEMS.least : 1));
  const { needed, ranked } = ranking(parts, sought);
  const chosen = new Set([...needed, ...ranked.slice(0, count)]);
  const kept = entries.filter((_, index) => chosen.has(index));
  const share = room / Math.max(1, kept.filter(([, inner]) => asText(inner).length > MIN_ROOM).length);
  const short = kept.map(([key, inner]) => [key, trimmed(inner, sought, share)] as const);
  return Array.isArray(value) ? short.map(([, inner]) => inner) : Object.fromEntries(short);
}

/** Its keys too, since they may be ids. */
function textsOf(value: Json): string[] {
  if (typeof value !== 'object' || value === null) return [String(value)];
  return Array.isArray(value)
    ? value.flatMap(textsOf)
    : entriesOf(value).flatMap(([key, inner]) => [key, ...textsOf(inner)]);
}

function trimmedText(text: string, sought: Sought, room: number): string {
  const pieces = [...text.matchAll(PIECE)].map(({ 0: piece, index: start }) => ({ piece, start }));
  const { needed, ranked } = ranking(
    pieces.map(({ piece }) => [piece]),
    sought,
  );
  const chosen = new Set(needed);
  // A value may run over several lines.
  for (const value of sought.values) {
    const at = text.indexOf(value);
    pieces.forEach(({ piece, start }, index) => {
      if (at >= 0 && start < at + value.length && start + piece.length > at) chosen.add(index);
    });
  }
  let left = room;
  for (const index of ranked) {
    if (left <= 0) break;
    left -= pieces[index]?.piece.length ?? 0;
    chosen.add(index);
  }
  return pieces
    .map(({ piece }, index) => (chosen.has(index) ? piece : index === 0 || chosen.has(index - 1) ? GAP : ''))
    .join('');
}

/** The indexes of the parts, those with the rarest of the sought words first, and the best that holds each value. */
function ranking(parts: readonly string[][], { values, words }: Sought): { needed: number[]; ranked: number[] } {
  const shared = parts.map((texts) => [...new Set(splitText(texts.join(' ')))].filter((word) => words.has(word)));
  const counts = new Map<string, number>();
  for (const word of shared.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
  const scores = shared.map((own) => own.reduce((total, word) => total + 1 / (counts.get(word) ?? 1), 0));
  const ranked = [...parts.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
  const holding = (holds: (text: string) => boolean): number | undefined =>
    ranked.find((index) => parts[index]?.some(holds));
  const needed = values.flatMap(
    (value) => holding((text) => text === value) ?? holding((text) => text.includes(value)) ?? [],
  );
  return { needed, ranked };
}
