import { asText, childEntriesOf, isObject, itemsOf, valueAt, type Json, type Path } from '../../base/json';
import type { Random } from '../../base/random';
import { argumentFacets, requiredNames } from '../../base/schema/schema';
import { splitText } from '../../base/words/words';
import { guidanceOf } from '../cases/case';
import { isMatcher } from '../cases/matchers';
import { argumentProblems } from '../verdicts/arguments';
import { userTextOf } from './brief';
import { shownCase, type AgentSetting, type Draft } from './shown';
import { statesText } from './stated';

/** Longer text is worded by the caller, so another wording is not certainly wrong. */
const MAX_WORDS = 4;
/** No index base or unit accounts for these. */
const SHIFTS = [3, -3, 7, -7];

export interface Plant {
  draft: Draft;
  /** A reviewer that sees the fault can hardly say so without one of these. A parameter's name is none: it fits any case. */
  signs: string[];
}

interface PlainValue {
  path: Path;
  value: string | number;
}

const sharesWord = (one: string, other: string): boolean =>
  splitText(one).some((word) => splitText(other).includes(word));

function plainValues(value: Json, path: Path): PlainValue[] {
  if (typeof value === 'string' || typeof value === 'number') return [{ path, value }];
  return isMatcher(value) ? [] : childEntriesOf(value).flatMap(([key, child]) => plainValues(child, [...path, key]));
}

/** A copy with `value` at `path`. */
export function withValue(whole: Json | undefined, [key, ...rest]: Path, value: Json): Json {
  if (key === undefined) return value;
  if (Array.isArray(whole)) return whole.map((item, at) => (at === Number(key) ? withValue(item, rest, value) : item));
  return { ...(isObject(whole) && whole), [key]: withValue(valueAt(whole, [key]), rest, value) };
}

function shifted(value: string | number): Json[] {
  if (typeof value === 'number') return SHIFTS.map((shift) => Number((value + shift).toPrecision(12)));
  return SHIFTS.map((shift) => value.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + 10 + shift) % 10)));
}

/**
 * Makes a draft that expects a call certainly bad. A required value that the user states becomes one that nothing
 * supports, and that looks as real. With no such value, the request is said to need no tool.
 */
export function spoil(draft: Draft, others: readonly Draft[], { tools, agent }: AgentSetting, random: Random): Plant {
  const [call = { tool: '' }, ...rest] = draft.expect;
  const { args = {} } = call;
  const schema = tools.find(({ name }) => name === call.tool)?.parameters ?? {};
  const known = `${shownCase(draft)}\n${guidanceOf(agent)}`;
  const stated = requiredNames(schema)
    .flatMap((name) => plainValues(args[name] ?? null, [name]))
    .filter(
      ({ value }) => statesText(userTextOf(draft), String(value)) && String(value).split(' ').length <= MAX_WORDS,
    );
  const places = random.shuffle(draft.also ? [] : stated);
  // The surest come first: another draft's words may mean the same.
  const sources: ((place: PlainValue) => Json[])[] = [
    ({ value }) => shifted(value),
    ({ path }) => argumentFacets(schema, path).flatMap((facet) => itemsOf(facet.schema.enum)),
    ({ path, value }) =>
      others
        .map(({ expect }) => valueAt(expect[0]?.args ?? {}, path) ?? null)
        .filter((other) => !sharesWord(asText(other), String(value))),
  ];
  const swaps = sources.flatMap((othersFor) =>
    places.flatMap(({ path, value }) =>
      othersFor({ path, value })
        .filter((other) => typeof other === typeof value && !statesText(known, asText(other)))
        .filter((other) => !statesText(asText(other), String(value)) && !statesText(String(value), asText(other)))
        .map((other) => ({
          args: withValue(args, path, other) as typeof args,
          signs: [value, other],
        })),
    ),
  );
  const faults = argumentProblems(schema, args).length;
  const swap = swaps.find((each) => argumentProblems(schema, each.args).length <= faults);
  if (swap)
    return { draft: { ...draft, expect: [{ ...call, args: swap.args }, ...rest] }, signs: swap.signs.map(asText) };
  const { user, messages } = draft;
  return { draft: { user, messages, expect: [], because: 'irrelevant' }, signs: [call.tool] };
}
