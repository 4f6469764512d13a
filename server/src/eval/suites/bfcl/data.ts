import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { getOrInsert } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { displayPath, readText } from '../../../base/files';
import { entriesOf, isObject, itemsOf, member, tryParseJson, type Json, type JsonObject } from '../../../base/json';
import { readLines, type JsonLine } from '../../../base/lines';
import { code } from '../../../base/text';
import type { ChatMessage } from '../../../models/model';
import { BFCL_CATEGORIES, FORMAT_SENSITIVITY, hasAnswers, isCategory, type Category } from './categories';

export interface BfclFunction extends JsonObject {
  name: string;
  parameters: JsonObject;
}

export interface BfclRow {
  id: string;
  category: Category;
  messages: ChatMessage[];
  docs: BfclFunction[];
  /** Its line in the file of answers. */
  answer?: JsonLine;
}

const PLACES = ['.', 'data', 'bfcl_eval/data', 'berkeley-function-call-leaderboard/bfcl_eval/data'];
const HOW_TO_GET =
  'Get the data with `git clone --depth 1 https://github.com/ShishirPatil/gorilla`, and give the folder `gorilla`.';

const fileOf = (category: string): string => `BFCL_v4_${category}.json`;

/** The user's copy of the data. A category is read when it is first asked for. */
export class Data {
  private readonly folder: string;
  private readonly read = new Map<Category, Map<string, BfclRow>>();

  constructor(given: string) {
    const folder = PLACES.map((place) => join(given, place)).find((place) =>
      BFCL_CATEGORIES.some((category) => existsSync(join(place, fileOf(category)))),
    );
    if (folder === undefined) {
      const fault = existsSync(given) ? `holds no BFCL V4 data, such as ${fileOf('simple_python')}` : 'does not exist';
      throw new InputError(`${displayPath(given)} ${fault}. ${HOW_TO_GET}`);
    }
    this.folder = folder;
  }

  get categories(): Category[] {
    return BFCL_CATEGORIES.filter((category) => existsSync(join(this.folder, fileOf(category))));
  }

  /** By id, in the order of the file. */
  rows(category: Category): Map<string, BfclRow> {
    return getOrInsert(this.read, category, () => this.readRows(category));
  }

  formatSensitivityRows(): BfclRow[] {
    const path = this.pathOf(fileOf(FORMAT_SENSITIVITY));
    const fault = (message: string): InputError => new InputError(`${displayPath(path)}: ${message}`);
    const listed = tryParseJson(readText(path));
    if (!isObject(listed)) throw fault('This file must be a JSON object that lists the ids of each category.');
    return entriesOf(listed).flatMap(([category, ids]) => {
      if (!isCategory(category) || !Array.isArray(ids)) throw fault(`${code(category)} is not a category with ids.`);
      return ids.map((id) => {
        const row = typeof id === 'string' && this.rows(category).get(id);
        if (!row) throw fault(`${fileOf(category)} has no case ${JSON.stringify(id)}.`);
        return row;
      });
    });
  }

  private readRows(category: Category): Map<string, BfclRow> {
    const lines = readLines(this.pathOf(fileOf(category)));
    const answers = hasAnswers(category)
      ? new Map(readLines(this.pathOf(`possible_answer/${fileOf(category)}`)).map((line) => [line.row.id, line]))
      : undefined;
    const rows = new Map<string, BfclRow>();
    for (const line of lines) {
      const row = rowOf(line, category);
      if (rows.has(row.id)) throw line.errorAt(`An earlier row has the id ${code(row.id)} too.`);
      if (answers) {
        row.answer = answers.get(row.id);
        if (!row.answer) throw line.errorAt(`${code(row.id)} has no answer in possible_answer/${fileOf(category)}.`);
        checkAnswer(row.answer, row);
      }
      rows.set(row.id, row);
    }
    return rows;
  }

  private pathOf(file: string): string {
    const path = join(this.folder, file);
    if (!existsSync(path)) throw new InputError(`${displayPath(this.folder)} lacks ${file}. ${HOW_TO_GET}`);
    return path;
  }
}

function rowOf(line: JsonLine, category: Category): BfclRow {
  const { id, question, function: docs } = line.row;
  const messages = itemsOf(member(question, 0));
  if (typeof id !== 'string') throw line.errorAt('This row has no `id`.');
  if (messages.length === 0 || !messages.every(isMessage))
    throw line.errorAt('`question` must hold a list of messages, each with a `role` and a `content`.');
  if (!Array.isArray(docs) || !docs.every(isDoc))
    throw line.errorAt('`function` must be a list of tools, each with a `name` and `parameters`.');
  return { id, category, messages: messages as ChatMessage[], docs };
}

function isMessage(value: Json): boolean {
  return isObject(value) && typeof value.role === 'string' && typeof value.content === 'string';
}

function isDoc(value: Json): value is BfclFunction {
  return isObject(value) && typeof value.name === 'string' && isObject(value.parameters);
}

function checkAnswer(line: JsonLine, { id, docs }: BfclRow): void {
  const calls = itemsOf(line.row.ground_truth).map(entriesOf);
  const isCall = ([call, ...others]: [string, Json][]): boolean =>
    others.length === 0 && isObject(call?.[1]) && Object.values(call[1]).every(Array.isArray);
  if (calls.length === 0 || !calls.every(isCall))
    throw line.errorAt('`ground_truth` must be a list of calls, each `{"tool": {"parameter": [allowed values]}}`.');
  // With one tool on offer, the official checker takes that one, whatever the answer calls it.
  const unknown = docs.length !== 1 && calls.flat().find(([name]) => !docs.some((doc) => doc.name === name));
  if (unknown) throw line.errorAt(`The answer calls ${code(unknown[0])}, which ${code(id)} does not offer.`);
}
