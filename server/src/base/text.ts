import { closest, distance } from 'fastest-levenshtein';
import type { Json } from './json';

/** With commas between thousands. `toLocaleString` would load locale data, which a short run notices. */
export function figure(count: number): string {
  return String(count).replace(/(?<=^-?\d+)(?=(\d{3})+$)/g, ',');
}

/** For an estimate, which more than two digits would pass off as exact. */
export function roughly(amount: number): number {
  return Number(amount.toPrecision(2));
}

export function plural(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function dollars(cost: number): string {
  if (cost === 0 || cost >= 0.1) return `$${cost.toFixed(2)}`;
  return cost < 0.0001 ? '<$0.0001' : `$${cost.toFixed(4)}`;
}

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1)}…`;
}

/** A name as it stands in a message. */
export function code(name: string | number): string {
  return `\`${truncate(String(name), 80)}\``;
}

/** A value as it stands in a message. */
export function literal(value: Json): string {
  return code(JSON.stringify(value));
}

const MAX_LISTED = 8;

export function listOf(items: readonly string[], joiner: 'and' | 'or' = 'and'): string {
  const shown =
    items.length > MAX_LISTED ? [...items.slice(0, MAX_LISTED), `${items.length - MAX_LISTED} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${joiner} ${shown.at(-1) ?? ''}`;
}

/** The known name that `typed` is most likely a slip for. */
export function likelyMeant(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  const folded = known.map(fold);
  const best = closest(fold(typed), folded);
  const allowed = best.length > 5 ? 2 : Number(best.length > 3);
  const swapped = best.length > 3 && Array.from(best).sort().join() === Array.from(fold(typed)).sort().join();
  return distance(fold(typed), best) <= (swapped ? 2 : allowed) ? known[folded.indexOf(best)] : undefined;
}

export function didYouMean(typed: string, known: readonly string[]): string {
  const meant = likelyMeant(typed, known);
  return meant === undefined ? '' : ` Did you mean ${code(meant)}?`;
}

/** Text with case and extra white space taken out. */
export function normalize(text: string): string {
  return text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim();
}

/** A name as part of a file's name. */
export function fileStem(name: string): string {
  return name.replace(/[^\p{L}\p{N}.-]+/gu, '-').slice(0, 60);
}

/** As one word of a POSIX shell. */
export function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** `pattern` must be sticky or global. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** The source of a regular expression that matches just this text, with or without the `u` flag. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}
