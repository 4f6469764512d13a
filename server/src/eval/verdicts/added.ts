import { cheapestPairs } from '../../base/assignment';
import { childEntriesOf, entriesOf, isObject, isSameJson, itemsOf, member } from '../../base/json';
import type { Json, JsonObject, Path } from '../../base/json';
import { argumentFacets } from '../../base/schema/schema';
import type { ExpectedCall } from '../cases/case';
import { freesInside, isFreed } from '../cases/free';
import { isMatcher, matches } from '../cases/matchers';

export interface Addition {
  path: Path;
  value: Json;
  isBarred: boolean;
}

/**
 * The keys and items that a case lists, in the order of the value that was sent. Null stands for a value that is
 * judged whole, so that nothing counts as added inside it.
 */
type Outline = Map<string | number, Outline> | null;

const BARRED_COST = 1e4;
const MISMATCH_COST = 1e9;

/** What a call has, at any depth, that the case does not list and that says more than leaving it out would. */
export function additionsTo({ args = {}, free }: ExpectedCall, sent: JsonObject, schema: JsonObject): Addition[] {
  const isDefault = (value: Json, path: Path): boolean =>
    value === null ||
    argumentFacets(schema, path).some(
      (facet) => 'default' in facet.schema && isSameJson(facet.schema.default, value),
    ) ||
    (isObject(value) && entriesOf(value).every(([name, inner]) => isDefault(inner, [...path, name])));

  const added = (outline: Outline | undefined, value: Json, path: Path): Addition[] => {
    if (outline === null || (outline === undefined && isDefault(value, path))) return [];
    if (outline === undefined && !(typeof value === 'object' && freesInside(free, path)))
      return [{ path, value, isBarred: free !== undefined && !isFreed(free, path) }];
    return childEntriesOf(value).flatMap(([key, inner]) => added(outline?.get(key), inner, [...path, key]));
  };

  /** Where a value can be read against several expectations, the one that it adds least to is meant. */
  const reading = (expected: Json, value: Json, path: Path): { outline: Outline; cost: number } => {
    if (!matches(expected, value)) return { outline: null, cost: MISMATCH_COST };
    const outline = outlineOf(expected, value, path);
    const cost = added(outline, value, path).reduce((sum, { isBarred }) => sum + (isBarred ? BARRED_COST : 1), 0);
    return { outline, cost };
  };

  const underMatcher = (name: string, operand: Json, value: Json, path: Path): Outline => {
    if (name === '$allOf') return merged(itemsOf(operand).map((part) => outlineOf(part, value, path)));
    if (name === '$oneOf') {
      const readings = itemsOf(operand).map((option) => reading(option, value, path));
      return readings.sort((a, b) => a.cost - b.cost)[0]?.outline ?? null;
    }
    const wanted = name === '$contains' ? [operand] : name === '$unordered' ? itemsOf(operand) : [];
    const items = itemsOf(value);
    if (wanted.length === 0 || !items.some((item) => typeof item === 'object')) return null;
    const grid = wanted.map((each) => items.map((item, index) => reading(each, item, [...path, index])));
    const outline = new Map(items.map((_, index): [number, Outline] => [index, null]));
    for (const [row, column] of cheapestPairs(grid.map((cells) => cells.map(({ cost }) => cost))))
      outline.set(column, grid[row]?.[column]?.outline ?? null);
    return outline;
  };

  const outlineOf = (expected: Json, value: Json | undefined, path: Path): Outline => {
    if (typeof value !== 'object' || value === null) return null;
    if (isMatcher(expected))
      return merged(entriesOf(expected).map(([name, operand]) => underMatcher(name, operand, value, path)));
    const isAlike = Array.isArray(value)
      ? Array.isArray(expected) && expected.length === value.length
      : isObject(expected);
    if (!isAlike) return null;
    return new Map(
      childEntriesOf(expected).map(([key, inner]) => [key, outlineOf(inner, member(value, key), [...path, key])]),
    );
  };

  return added(outlineOf(args, sent, []), sent, []);
}

/** Of demands that must all hold, what any one lists is listed. */
function merged(outlines: readonly Outline[]): Outline {
  const [first = null, ...others] = outlines.filter((outline) => outline !== null);
  if (!first || others.length === 0) return first;
  const all = [first, ...others];
  const keys = new Set(all.flatMap((outline) => [...outline.keys()]));
  return new Map([...keys].map((key) => [key, merged(all.map((outline) => outline.get(key) ?? null))]));
}
