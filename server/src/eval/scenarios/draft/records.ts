import { childEntriesOf, entriesOf, isObject, type Json, type JsonObject, type Path } from '../../../base/json';

const SHOWN_RECORDS = 12;
/** In characters. */
const SHOWN_STATE = 16_000;

export type Scalar = string | number | boolean;

export function scalarsIn(value: Json | undefined, path: Path = []): { path: Path; value: Scalar }[] {
  if (value === undefined || value === null) return [];
  if (typeof value !== 'object') return [{ path, value }];
  return childEntriesOf(value).flatMap(([key, child]) => scalarsIn(child, [...path, key]));
}

/** The key that a value stands under, past the indexes of lists. */
export const nameAt = (path: Path): string => path.findLast((key) => typeof key === 'string') ?? '';

function firstOf(table: Json, count: number): Json {
  if (Array.isArray(table)) return table.slice(0, count);
  return isObject(table) ? Object.fromEntries(entriesOf(table).slice(0, count)) : table;
}

/** The first records of each table, as many as fit in a prompt. */
export function firstRecords(state: JsonObject, count = SHOWN_RECORDS): JsonObject {
  const sample = Object.fromEntries(entriesOf(state).map(([name, table]) => [name, firstOf(table, count)]));
  return count > 1 && JSON.stringify(sample).length > SHOWN_STATE ? firstRecords(state, Math.floor(count / 2)) : sample;
}
