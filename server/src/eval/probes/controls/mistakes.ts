import { entriesOf, isObject, isSameJson, itemsOf, member } from '../../../base/json';
import type { Json, JsonObject, Path } from '../../../base/json';
import { argumentName, propertyNames, typesOf } from '../../../base/schema/schema';
import { code, literal } from '../../../base/text';
import type { ToolDefinition } from '../../../tools/definition';
import type { ExpectedCall } from '../../cases/case';
import { isFreed } from '../../cases/free';
import { isMatcher, matches, optionsOf } from '../../cases/matchers';
import type { MistakeKind } from '../../verdicts/controls';
import { isValid, nameStems, type PlayedCall } from './calls';
import { placeAt } from './witness';

/** The items of a long list are all held to the same, and each mistake is judged with the whole call. */
const MAX_ITEMS = 3;
const MAX_VALUES = 50;
const NONSENSE = 'zqxj vvkw';

/** A call with one thing wrong in its arguments, which the schema still accepts. */
export interface SpoiltCall {
  kind: MistakeKind;
  /** Only those that are missed are put into words. */
  phrase: () => string;
  call: PlayedCall;
}

/** A value and all that is in it. */
function partsOf(value: Json, path: Path): { path: Path; value: Json }[] {
  const children = Array.isArray(value) ? [...value.slice(0, MAX_ITEMS).entries()] : entriesOf(value);
  return [{ path, value }, ...children.flatMap(([key, child]) => partsOf(child, [...path, key]))];
}

function replaced(whole: Json | undefined, [key, ...rest]: Path, value: Json): Json {
  if (key === undefined) return value;
  const inner = replaced(member(whole, key), rest, value);
  return Array.isArray(whole) ? whole.with(Number(key), inner) : { ...(whole as JsonObject), [key]: inner };
}

const withValue = ({ tool, args }: PlayedCall, path: Path, value: Json): PlayedCall => ({
  tool,
  args: replaced(args, path, value) as JsonObject,
});

/** All that an expectation allows at `path`. Undefined stands for a place of which it says nothing. */
function allowedAt(expected: Json | undefined, path: Path): (Json | undefined)[] {
  if (expected === undefined) return [undefined];
  const [key, ...rest] = path;
  return optionsOf(expected).flatMap((option) => {
    if (option !== expected) return allowedAt(option, path);
    if (key === undefined) return [option];
    if (!isMatcher(option)) return allowedAt(member(option, key), rest);
    const parts = itemsOf(member(option, '$allOf'));
    if (parts.length > 0) return parts.flatMap((part) => allowedAt(part, path)).filter((each) => each !== undefined);
    const exact = member(member(option, '$exact'), key);
    const inner = [...itemsOf(member(option, '$unordered')), member(option, '$contains')];
    return [...inner, exact === undefined ? exact : { $exact: exact }].flatMap((each) =>
      each === undefined ? [] : allowedAt(each, rest),
    );
  });
}

/** The case names it as right, or it is the default of an argument that may be left out. No case means nonsense. */
function isRight(value: Json, path: Path, { parameters }: ToolDefinition, answers: readonly ExpectedCall[]): boolean {
  if (value === NONSENSE) return false;
  const isDefault = placeAt(parameters, path).facets.some((facet) => isSameJson(facet.default, value));
  return answers
    .flatMap(({ args = {} }) => allowedAt(args, path))
    .some((allowed) => {
      if (allowed === undefined || (isDefault && matches(allowed, undefined))) return isDefault;
      return member(allowed, '$any') === undefined && matches(allowed, value);
    });
}

/** The call with the first of `values` at `path` that is valid and wrong. */
function spoil(
  kind: 'value' | 'flag',
  right: PlayedCall,
  path: Path,
  values: readonly Json[],
  answers: readonly ExpectedCall[],
): SpoiltCall[] {
  for (const value of values) {
    const call = withValue(right, path, value);
    if (isRight(value, path, right.tool, answers) || !isValid(call)) continue;
    const phrase = (): string => {
      const [name, tool] = [code(argumentName(path)), code(right.tool.name)];
      if (kind === 'flag') return `${name} added to ${tool}, as ${literal(value)}`;
      return `${name} of ${tool} changed to ${value === NONSENSE ? 'nonsense' : literal(value)}`;
    };
    return [{ kind, phrase, call }];
  }
  return [];
}

/** `answers` are the calls to the same tool in every right answer. */
export function changedValues(right: PlayedCall, answers: readonly ExpectedCall[]): SpoiltCall[] {
  return partsOf(right.args, [])
    .filter(({ value }) => typeof value !== 'object')
    .slice(0, MAX_VALUES)
    .flatMap(({ path, value }) => {
      const { samples } = placeAt(right.tool.parameters, path);
      const near =
        typeof value === 'number'
          ? [value + 1, value - 1, value * 10 + 7]
          : [typeof value === 'string' ? NONSENSE : !value];
      const others = [...near, ...samples].filter((other) => !matches(value, other));
      return spoil('value', right, path, others, answers);
    });
}

/** The optional parameters that change what a call does: booleans, enums and numbers. */
function flagsAt({ parameters }: ToolDefinition, path: Path): string[] {
  return [...new Set(placeAt(parameters, path).facets.flatMap(propertyNames))].filter((name) =>
    placeAt(parameters, [...path, name]).facets.some(
      (facet) => 'enum' in facet || typesOf(facet).some((type) => ['boolean', 'integer', 'number'].includes(type)),
    ),
  );
}

/** One that some right answer declares `free` is no mistake, and is only counted. */
export function addedFlags(
  right: PlayedCall,
  answers: readonly ExpectedCall[],
): { spoilt: SpoiltCall[]; freed: number } {
  const absent = partsOf(right.args, [])
    .filter(({ value }) => isObject(value))
    .slice(0, MAX_VALUES)
    .flatMap(({ path, value }) =>
      flagsAt(right.tool, path).flatMap((name) => (member(value, name) === undefined ? [[...path, name]] : [])),
    )
    // Nothing is added to an object that a matcher judges whole.
    .filter((path) => answers.some(({ args = {} }) => allowedAt(args, path).length > 0))
    .slice(0, MAX_VALUES);
  const bound = absent.filter((path) => !answers.some(({ free }) => isFreed(free, path)));
  return {
    spoilt: bound.flatMap((path) => spoil('flag', right, path, placeAt(right.tool.parameters, path).samples, answers)),
    freed: absent.length - bound.length,
  };
}

/** Two lists of one length may be unrelated. These share a word of their names, or one's description names the other. */
function arePaired({ parameters }: ToolDefinition, a: string, b: string): boolean {
  const names = (own: string, other: string): boolean =>
    placeAt(parameters, [own]).facets.some(
      ({ description }) => typeof description === 'string' && description.split(/[^\p{L}\p{N}_]+/u).includes(other),
    );
  return nameStems(a).some((word) => nameStems(b).includes(word)) || names(a, b) || names(b, a);
}

/** Of two lists that go together item by item, the second with two items swapped. */
export function crossedLists(right: PlayedCall): SpoiltCall[] {
  const lists = entriesOf(right.args)
    .map(([name, value]) => ({ name, items: itemsOf(value) }))
    .filter(({ items }) => items.length > 1 && !isSameJson(items[0], items.at(-1)) && !items.some(isObject))
    .slice(0, MAX_VALUES);
  return lists.flatMap(({ name, items }, index): SpoiltCall[] => {
    const other = lists
      .slice(0, index)
      .find((each) => each.items.length === items.length && arePaired(right.tool, each.name, name));
    const call = withValue(right, [name], [...items.slice(-1), ...items.slice(1, -1), ...items.slice(0, 1)]);
    if (!other || !isValid(call)) return [];
    const phrase = (): string => `${code(name)} of ${code(right.tool.name)} crossed against ${code(other.name)}`;
    return [{ kind: 'crossed', phrase, call }];
  });
}
