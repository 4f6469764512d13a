import { memoize } from '../../base/collections';
import { isObject, type Json, type JsonObject } from '../../base/json';
import { didYouMean } from '../../base/text';
import { parse } from './jsonata';
import type { Expression, ScenarioSet } from './scenario';
import { stateMember } from './state';
import { targetOf } from './world';

/** Of a table, as many keys are searched for a likely misspelling. */
const MAX_HINTS = 200;

/** The first key that nothing has. An empty table or list says nothing of its items, so it has no gap. */
export function missingKeyIn(
  state: JsonObject,
  keys: string[],
  entersLists: boolean,
): { depth: number; hint: string } | undefined {
  const deepest = { depth: -1, node: undefined as Json | undefined };
  const reaches = (node: Json | undefined, depth: number): boolean => {
    const key = keys[depth];
    if (node === undefined || key === undefined) return node !== undefined;
    if (Array.isArray(node) && entersLists) return node.length === 0 || node.some((item) => reaches(item, depth));
    if (depth > deepest.depth) Object.assign(deepest, { depth, node });
    if (key !== '*' || typeof node !== 'object' || node === null) return reaches(stateMember(node, key), depth + 1);
    const children = childrenOf(node);
    return children.length === 0 || children.some((child) => reaches(child, depth + 1));
  };
  if (reaches(state, 0)) return undefined;
  const names = isObject(deepest.node) ? Object.keys(deepest.node) : [];
  const key = keys[deepest.depth] ?? '';
  // Ids are all much alike, so one is no misspelling of another.
  return { depth: deepest.depth, hint: names.length > MAX_HINTS || /\d/.test(key) ? '' : didYouMean(key, names) };
}

/** For each effect, the keys that its path is known to start with. */
const writtenBy = memoize(({ behaviour }: ScenarioSet): string[][] =>
  Object.values(behaviour).flatMap(({ effects = [] }) => effects.map((each) => knownKeys(targetOf(each)[1]))),
);

/** Whether an effect could create the path. */
export function isWritten(set: ScenarioSet, keys: string[]): boolean {
  return writtenBy(set).some((known) => known.every((key, index) => [key, '*', undefined].includes(keys[index])));
}

const childrenOf = memoize((node: JsonObject | Json[]): (Json | undefined)[] => Object.values(node));

/** The keys that an effect's path spells out before the first that it computes. */
function knownKeys(target: Expression): string[] {
  const tree = parse(target);
  if (typeof tree === 'string') return [];
  const items = tree.type === 'unary' ? (tree.expressions ?? []) : [tree];
  const end = items.findIndex(({ type }) => type !== 'string');
  return items.slice(0, end < 0 ? undefined : end).map(({ value }) => String(value));
}
