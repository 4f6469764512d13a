import { childEntriesOf, entriesOf, startsWith, toPointer } from '../../../base/json';
import type { Json, JsonObject, Path } from '../../../base/json';
import { escapeRegExp } from '../../../base/text';
import { anyItem } from '../parameters';

/** Of a message. What follows is a trace or a dump. */
const MAX_READ = 4000;
const MAX_PATTERN = 300;
const BLANK = '…';
const WORD = /(?:\b[A-Za-z]:(?=[/\\]))?[^\s'"`“”‘’,;:=()[\]{}<>]+/g;
const VARYING = /[\d/\\…]/;
const BLANKS = /…(?:[\s'"`,:]+…)+/g;
/** As a name or a value, these turn up in a sentence by chance. */
const COMMON = /^(?!id$)(?:[ -~]{1,2}|from|for|and|not|the|all|with|error)$/i;
const WANTED = /\b(?:require[ds]?|missing|must|need(?:s|ed)?)\b/i;

interface Argument {
  path: Path;
  value?: Json;
}

function argumentsIn(value: Json, outer: Path = []): Argument[] {
  return childEntriesOf(value).flatMap(([key, child]) => {
    const path = [...outer, key];
    return [{ path, value: child }, ...argumentsIn(child, path)];
  });
}

/** Only ASCII bounds a word, since other scripts may have no spaces. */
const alone = (source: string): RegExp => new RegExp(`(?<!\\w)(?:${source})(?!\\w)`, 'gi');

const setOff = (source: string): string => `['"\`“‘]${source}['"\`”’]|[:=] ?${source}\\.?$|(?<!\\w)${source}=`;

function mentions(message: string, text: string, source = escapeRegExp(text)): boolean {
  return (COMMON.test(text) ? new RegExp(setOff(source), 'i') : alone(source)).test(message);
}

/** The arguments whose value stands in the message, the longest first. */
function echoedIn(message: string, args: JsonObject): { path: Path; text: string }[] {
  const folded = message.toLowerCase();
  return argumentsIn(args)
    .flatMap(({ path, value }) =>
      typeof value === 'string' || typeof value === 'number' ? { path, text: String(value).trim() } : [],
    )
    .filter(({ text }) => text !== '' && folded.includes(text.toLowerCase()))
    .sort((a, b) => b.text.length - a.text.length);
}

function blanked(message: string, values: readonly { text: string }[]): string {
  return values.length > 0
    ? message.replace(alone(values.map(({ text }) => escapeRegExp(text)).join('|')), BLANK)
    : message;
}

/**
 * A message without its ids, numbers and paths: first also without the values that were sent, and then with them,
 * since a value may be one of the message's own words by chance.
 */
export function patternsOf(whole: string, args: JsonObject): [string, string] {
  const message = whole.slice(0, MAX_READ);
  const general = (text: string): string =>
    text
      .replace(WORD, (word) => (VARYING.test(word) && !Object.hasOwn(args, word) ? BLANK : word))
      .replace(BLANKS, BLANK)
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, MAX_PATTERN);
  return [general(blanked(message, echoedIn(message, args))), general(message)];
}

/** An item of a list stands for the list. */
const pointerOf = (path: Path): string => anyItem(toPointer(path)).replace(/(?:\/\*)+$/, '');

/** The one argument that a message names or, failing that, whose value it quotes. It may be one that was left out. */
export function parameterOf(whole: string, args: JsonObject, schema: JsonObject = {}): string | undefined {
  const message = whole.slice(0, MAX_READ);
  const echoed = echoedIn(message, args).filter(({ text }) => mentions(message, text));
  // `src` is no quote of its own inside `src/a.ts`.
  const quoted = echoed.filter(({ text }) =>
    echoed.every((other) => other.text === text || !other.text.includes(text)),
  );
  const words = message.replace(WORD, (word) => (/[/\\]/.test(word) ? BLANK : word));
  // "Rate limit exceeded" says nothing of a `limit` that was not sent.
  const isAskedFor = (name: string): boolean =>
    WANTED.test(message) || new RegExp(setOff(escapeRegExp(name))).test(message);
  const declared = entriesOf(schema.properties).flatMap(([name]) => (isAskedFor(name) ? [[name]] : []));
  const places = new Map(
    [...argumentsIn(args).map(({ path }) => path), ...declared]
      .filter((path) => typeof path.at(-1) === 'string' && path.at(-1) !== '')
      .map((path) => [pointerOf(path), path]),
  );
  const named = [...places.values()].filter((path) => {
    const name = String(path.at(-1));
    return mentions(words, name, escapeRegExp(name).replace(/(?<=[a-z])(?:[_-]|(?=[A-Z]))/g, '[ _-]?'));
  });
  const innermost = named.filter((path) => !named.some((other) => other !== path && startsWith(other, path)));
  const byName = innermost.map(pointerOf);
  const byValue = [...new Set(quoted.map(({ path }) => pointerOf(path)))];
  const found = byName.length > 0 ? byName : byValue;
  return found.length === 1 ? found[0] : undefined;
}
