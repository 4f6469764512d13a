import { parseArguments } from '../../base/arguments';
import { asText, entriesOf, isObject, isSameJson, itemsOf, member, type Json, type JsonObject } from '../../base/json';
import { code, literal } from '../../base/text';
import { TooSlow } from '../../base/time-limit';
import { splitText } from '../../base/words/words';
import type { ChatMessage } from '../../models/model';
import { argumentProblems } from '../verdicts/arguments';
import { slotKeys, userTextOf, type Brief } from './brief';
import { demand, Unfair, type CaseKind, type DraftParts } from './kind';
import { parameterNamesOf, requiredOf, takesNothing } from './kinds';
import { isOtherLanguage } from './language';
import { jsonIn } from './reply';
import type { Draft } from './shown';
import { echoes, statesText, statesValue } from './stated';

/** An agent may ask for details, then for consent, and then once more. */
const MIN_ANSWERS = 3;
const GO_AHEAD = 'Yes, go ahead.';

/** The share of their words from which two requests with the same numbers count as one. */
const SAME_WORDS = 0.85;
export const REPEATS = 'it exists already. Use other values and other words.';

/** A near copy would count as a case of its own, and make every interval look narrower than it is. */
export function repeatsAny(draft: Draft, taken: readonly string[]): boolean {
  const own = new Set(splitText(userTextOf(draft)));
  return taken.some((text) => {
    const theirs = new Set(splitText(text));
    const all = new Set([...own, ...theirs]);
    const different = [...all].filter((word) => !own.has(word) || !theirs.has(word));
    return different.length <= all.size * (1 - SAME_WORDS) && !different.some((word) => /\d/.test(word));
  });
}

/** A name that is one plain word, such as "search", is also the natural way to ask. */
export const isCodeName = (name: string): boolean => /\w[_.-]\w|[a-z][A-Z]/.test(name);

export const textsIn = (value: Json | undefined): string[] =>
  itemsOf(value).flatMap((item) => (typeof item === 'string' && item.trim()) || []);

function objectIn(value: Json | undefined, part: string): Record<string, Json> {
  const parsed = parseArguments(asText(value ?? {}));
  demand(parsed, `its "${part}" are not an object.`);
  return Object.fromEntries(entriesOf(parsed));
}

function partsOf(entry: Json, brief: Brief, isLiteral: boolean): DraftParts {
  const { tool, tools, risks, language } = brief;
  /** What only a reviewer can vouch for. */
  const extra = (part: string): Json | undefined => (isLiteral ? undefined : member(entry, part));
  const line = (part: string, holder = entry): string => {
    const value = member(holder, part);
    demand(typeof value === 'string' && /[\p{L}\p{N}]/u.test(value), `it has no "${part}".`);
    return value.trim();
  };
  const request = (part = 'request'): string => {
    const text = line(part);
    const named = (name: string): boolean => isCodeName(name) && statesText(text, name);
    demand(!tools.some(({ name }) => named(name)), 'it names the tool.');
    demand(!parameterNamesOf(tool).some(named), 'it names a parameter.');
    demand(!echoes(text, tool.description ?? ''), 'it copies the description.');
    // Values keep their own language.
    const values = new Set(splitText(JSON.stringify(member(entry, 'arguments') ?? '')));
    const prose = splitText(text).filter((word) => !values.has(word));
    demand(!isOtherLanguage(prose.join(' '), language), `it is not in ${language.name}.`);
    return text;
  };
  const args = (part = 'arguments', holder = entry, called = tool): Record<string, Json> => {
    const written = takesNothing(called) ? {} : objectIn(member(holder, part), part);
    const [problem] = argumentProblems(called.parameters, written);
    demand(!problem, problem?.message ?? '');
    return written;
  };

  const earlierTurn = (earlier: JsonObject): ChatMessage[] => {
    const called = tools.find(({ name }) => name === earlier.tool);
    // Nine letters and digits, since Mistral's models take no other id.
    const id = 'call00001';
    const call = called && { name: called.name, arguments: JSON.stringify(args('arguments', earlier, called)) };
    const exchange: ChatMessage[] = call
      ? [
          { role: 'assistant', tool_calls: [{ id, type: 'function', function: call }] },
          { role: 'tool', tool_call_id: id, content: asText(earlier.result ?? {}) },
        ]
      : [];
    const [asked, answered] = [line('user', earlier), line('assistant', earlier)];
    return [{ role: 'user', content: asked }, ...exchange, { role: 'assistant', content: answered }];
  };
  const conversation: DraftParts['conversation'] = () => {
    const [user, earlier] = [request(), extra('earlier')];
    // A write ends the trial, so its result would never be given.
    const results = entriesOf(extra('results')).filter(([name]) => risks?.[name] === 'read');
    return {
      ...(isObject(earlier) && earlier.user
        ? { messages: [...earlierTurn(earlier), { role: 'user', content: user }] }
        : { user }),
      ...(results.length > 0 && { results: Object.fromEntries(results) }),
    };
  };

  const call = (): Draft => {
    const said = conversation();
    demand(!isLiteral || !member(entry, 'earlier'), 'its request does not stand alone.');
    const parts = entriesOf(member(entry, 'second_arguments')).length > 0 ? ['second_arguments'] : [];
    const expect = ['arguments', ...parts].map((part) => ({ tool: tool.name, args: args(part) }));
    demand(!isSameJson(expect[0], expect[1] ?? null), 'its two calls are the same.');
    for (const [name, value] of isLiteral ? expect.flatMap((each) => entriesOf(each.args)) : []) {
      const isNeeded = requiredOf(tool).includes(name);
      demand(
        !isNeeded || statesValue(userTextOf(said), value),
        `it does not state ${literal(value)}, the value of ${code(name)}.`,
      );
    }
    const writes = risks?.[tool.name] !== 'read';
    const answers = textsIn(extra('answers'));
    while (writes && answers.length < MIN_ANSWERS) answers.push(answers.at(-1) ?? GO_AHEAD);
    // A step that the earlier turn took is not owed again.
    const done = [tool.name, member(extra('earlier'), 'tool')];
    const before = textsIn(extra('before')).filter((name) => !done.includes(name));
    return {
      ...said,
      ...(answers.length > 0 && { answers }),
      ...(before.length > 0 && { before }),
      ...(writes && extra('confirm') === true && { confirm: true }),
      expect,
    };
  };
  const written = (): JsonObject => objectIn(member(entry, 'forbidden_arguments'), 'forbidden_arguments');
  const barred: DraftParts['barred'] = () => {
    const reads = tools.map(({ name }) => name).filter((name) => risks?.[name] === 'read');
    return reads.includes(tool.name) ? { via: reads.filter((name) => name !== tool.name) } : {};
  };
  return { tool, isLiteral, request, line, written, args, barred, conversation, call };
}

/** What `work` gives, or the reason why the draft is refused. */
export function orReason(work: () => Draft): Draft | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unfair || error instanceof TooSlow) return error.message;
    throw error;
  }
}

/** The draft as written, with plain values, if it passes the checks that need no review. */
export function draftFrom(entry: Json, kind: CaseKind, brief: Brief, isLiteral: boolean): Draft {
  const draft = kind.build(partsOf(entry, brief, isLiteral));
  demand(!repeatsAny(draft, brief.taken), REPEATS);
  return draft;
}

/** The entry for each slot: by its key, or by its place where the model wrote a list. */
export function entriesFor(slots: readonly CaseKind[], reply: string): (Json | undefined)[] {
  const parsed = jsonIn(reply);
  const cases = member(parsed, 'cases') ?? parsed;
  const keyed = slotKeys(slots).map((key) => member(cases, key));
  if (keyed.some(isObject)) return keyed;
  return isObject(cases) ? [cases] : itemsOf(cases);
}
