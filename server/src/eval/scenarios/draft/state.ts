import { isDeepStrictEqual } from 'node:util';
import { asText, entriesOf, isObject, itemsOf, member, type Json, type JsonObject } from '../../../base/json';
import { code, listOf } from '../../../base/text';
import { demand, Unfair } from '../../drafting/kind';
import { section } from '../../drafting/shown';
import type { ModelRequest } from '../../../models/model';
import type { Dispatcher } from '../../runner/dispatcher';
import { askUntilAccepted, definitionText, requestOf, type ScenarioJob } from './ask';

const MAX_TABLES = 8;
const ROWS = 12;
const MIN_ROWS = 6;
/** This many rows in a run have the same first parent, so that the parent alone picks out none of them. */
const SIBLINGS = 3;
/** What JSONata reads as a name, without quoting. */
const NAME = /^[A-Za-z]\w*$/;

const TABLES = `You design the small database behind a set of tools, so that an assistant can be tested on it.

- Give the fewest tables that hold all that the tools read, change, create or send, and at most ${MAX_TABLES}.
- "key" is the field that identifies a row. Name keys and fields as the tools' parameters do.
- "fields" are the other fields. Include those by which a person would describe a row: names, dates, amounts, a status.
- "references" maps each field that holds the key of another table's row to that table. They must form no circle.

Reply with JSON only. For a library, it could be:
{"tables": [{"name": "members", "key": "member_id", "fields": ["name", "city"], "references": {}}, {"name": "loans", "key": "loan_id", "fields": ["title", "due", "status"], "references": {"member_id": "members"}}]}`;

const ROWS_INSTRUCTIONS = `You fill one table of a small database, on which an assistant will be tested.

- Use realistic, invented values, of the types and forms that the tools take. Keys are unique, and say nothing about their row.
- Write near misses: most rows have a look-alike, such as a namesake in another city, or the same item on another day or with another status. No two rows are the same in all fields.

Reply with JSON only: {"rows": [{...}, {...}]}`;

interface Table {
  name: string;
  key: string;
  fields: string[];
  /** By field, the table whose key it holds. */
  references: Record<string, string>;
}

function nameIn(value: Json | undefined, what: string): string {
  demand(typeof value === 'string' && NAME.test(value), `${what} must be a name of letters, digits and underscores.`);
  return value;
}

function tableIn(written: Json): Table {
  const name = nameIn(member(written, 'name'), 'the "name" of each table');
  const key = nameIn(member(written, 'key'), `the "key" of ${code(name)}`);
  const references = entriesOf(member(written, 'references')).map(([field, parent]): [string, string] => [
    nameIn(field, `each reference of ${code(name)}`),
    nameIn(parent, `the table that ${code(field)} refers to`),
  ]);
  demand(
    !references.some(([field]) => field === key),
    `${code(name)} needs a key of its own, apart from its references.`,
  );
  const fields = itemsOf(member(written, 'fields'))
    .map((field) => nameIn(field, `each field of ${code(name)}`))
    .filter((field) => field !== key && !references.some(([reference]) => reference === field));
  demand(fields.length > 0, `${code(name)} has no "fields".`);
  return { name, key, fields, references: Object.fromEntries(references) };
}

/** Each table comes after those that it refers to. */
export function tablesIn(written: Json): Table[] {
  let waiting = itemsOf(member(written, 'tables') ?? written).map(tableIn);
  demand(waiting.length > 0 && waiting.length <= MAX_TABLES, `there must be 1 to ${MAX_TABLES} "tables".`);
  const names = new Set(waiting.map(({ name }) => name));
  demand(names.size === waiting.length, 'two tables have the same name.');
  for (const { name, references } of waiting)
    for (const parent of Object.values(references))
      demand(names.has(parent), `${code(name)} refers to ${code(parent)}, which is no table.`);

  const ordered: Table[] = [];
  while (waiting.length > 0) {
    const ready = waiting.filter(({ references }) =>
      Object.values(references).every((parent) => ordered.some(({ name }) => name === parent)),
    );
    demand(ready.length > 0, `the references of ${listOf(waiting.map(({ name }) => code(name)))} form a circle.`);
    ordered.push(...ready);
    waiting = waiting.filter((table) => !ready.includes(table));
  }
  return ordered;
}

interface Filled extends Table {
  rows: JsonObject[];
}

/** A row's reference fields, and the rows that they name. */
interface Parents {
  keys: JsonObject;
  rows: JsonObject;
}

/** Code chooses the parents, so that no row is an orphan. */
function parentsFor({ references }: Table, filled: readonly Filled[], index: number): Parents {
  const links = Object.entries(references).flatMap(([field, name]) =>
    filled.filter((table) => table.name === name).map((table) => ({ field, table })),
  );
  const parents: Parents = { keys: {}, rows: {} };
  // A parent that has parents goes first, and the row takes them over: a payment's customer is that of its order.
  const depth = ({ table }: (typeof links)[number]): number => filled.indexOf(table);
  for (const [position, { field, table }] of links.sort((a, b) => depth(b) - depth(a)).entries()) {
    const inherited = Object.values(parents.rows).map((row) => member(row, field));
    const turn = position === 0 ? Math.floor(index / SIBLINGS) : index + position + Math.floor(index / SIBLINGS);
    const row = table.rows.find((each) => inherited.includes(each[table.key])) ?? table.rows[turn % table.rows.length];
    parents.keys[field] = row?.[table.key];
    parents.rows[field] = row;
  }
  return parents;
}

/** Two rows that a careless reader would confuse: half of their fields are the same, but not all. */
function areNearMisses(a: JsonObject, b: JsonObject, { fields, references }: Table): boolean {
  const same = (names: string[]): number => names.filter((name) => isDeepStrictEqual(a[name], b[name])).length;
  const all = [...fields, ...Object.keys(references)];
  return same(all) < all.length && same(all) >= Math.floor(all.length / 2);
}

export function rowsIn(written: Json, table: Table, parents: readonly Pick<Parents, 'keys'>[]): JsonObject[] {
  const { key, fields, references } = table;
  const rows = itemsOf(member(written, 'rows') ?? written)
    .slice(0, parents.length)
    .map((row, index): JsonObject => {
      const id = member(row, key);
      const isKey = typeof id === 'number' || (typeof id === 'string' && id !== '' && !(id in Object.prototype));
      demand(isObject(row) && isKey, `row ${index + 1} has no ${code(key)}.`);
      const lacking = fields.filter((field) => member(row, field) === undefined);
      demand(lacking.length === 0, `row ${index + 1} has no ${listOf(lacking.map(code))}.`);
      // A field that was not declared could hold a reference that nothing has checked.
      return { [key]: id, ...parents[index]?.keys, ...Object.fromEntries(fields.map((field) => [field, row[field]])) };
    });
  demand(rows.length >= MIN_ROWS, `there must be ${ROWS} "rows".`);
  demand(new Set(rows.map((row) => keyOf(row, table))).size === rows.length, `two rows have the same ${code(key)}.`);
  const contents = rows.map((row) => JSON.stringify([...fields, ...Object.keys(references)].map((name) => row[name])));
  demand(new Set(contents).size === rows.length, `two rows differ only in ${code(key)}, so no rule tells them apart.`);
  const nearMisses = rows.filter((row) => rows.some((other) => areNearMisses(row, other, table)));
  demand(nearMisses.length * 3 >= rows.length, 'too few rows have a look-alike that shares half of its values.');
  return rows;
}

const keyOf = (row: JsonObject, { key }: Table): string => asText(row[key]);

const toolsText = ({ tools }: ScenarioJob): string[] => section('The tools:', tools.map(definitionText));

export const tablesRequest = (job: ScenarioJob): ModelRequest =>
  requestOf(job, TABLES, [...toolsText(job), 'Design the tables.']);

function rowsRequest(job: ScenarioJob, table: Table, parents: readonly Parents[]): ModelRequest {
  const { name, key, fields, references } = table;
  const belongings = parents.map(({ rows }, index) => `row ${index + 1}: ${JSON.stringify(rows)}`);
  return requestOf(job, ROWS_INSTRUCTIONS, [
    ...toolsText(job),
    ...section('The rows belong to these, in order:', Object.keys(references).length > 0 ? belongings : []),
    `Write ${ROWS} rows of ${name}, with text in ${job.language.name}. Each has ${[key, ...fields].join(', ')}.`,
  ]);
}

/** Each table as its rows by their keys. All or nothing: a state that exists is never topped up. */
export async function draftState(job: ScenarioJob, dispatcher: Dispatcher): Promise<JsonObject | Unfair> {
  const tables = await askUntilAccepted(tablesRequest(job), dispatcher, tablesIn);
  if (tables instanceof Unfair) return tables;
  const filled: Filled[] = [];
  for (const table of tables) {
    const parents = Array.from({ length: ROWS }, (_, index) => parentsFor(table, filled, index));
    const rows = await askUntilAccepted(rowsRequest(job, table, parents), dispatcher, (written) =>
      rowsIn(written, table, parents),
    );
    if (rows instanceof Unfair) return new Unfair(`in ${code(table.name)}, ${rows.message}`);
    filled.push({ ...table, rows });
  }
  return Object.fromEntries(
    filled.map((table) => [table.name, Object.fromEntries(table.rows.map((row) => [keyOf(row, table), row]))]),
  );
}
