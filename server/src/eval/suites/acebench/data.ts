import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { groupBy } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { displayPath } from '../../../base/files';
import { entriesOf, isObject, itemsOf, type Json, type JsonObject } from '../../../base/json';
import { readLines, type JsonLine } from '../../../base/lines';
import { code } from '../../../base/text';
import { stringOf } from '../../../models/content';
import { loadJson } from '../../../base/python/json';
import type { Dict, PythonValue } from '../../../base/python/value';
import type { SuiteEntry } from '../../conversation/trial';
import { ACEBENCH_CATEGORIES, isMultiTurn, isSpecialCategory, LANGUAGES, type AcebenchLanguage } from './categories';

export type AcebenchFunction = JsonObject & { name: string };

/** A question and its answer, both known to have the right shape. */
export interface AcebenchRow {
  entry: SuiteEntry & { language: AcebenchLanguage };
  transcript: string;
  time: string;
  profile: string;
  docs: AcebenchFunction[];
  groundTruth: Json;
  /** The same as Python reads them, with 5.0 apart from 5 and keys in their order. */
  exact(part: 'docs' | 'groundTruth'): PythonValue;
}

const HOW_TO_GET = 'Get it with `git clone https://github.com/chenchen0103/ACEBench`, and give that folder.';

/** The folder that holds `data_en` and `data_zh`, given itself or the checkout around it. */
export function findData(folder: string): string {
  const root = [join(folder, 'data_all'), folder].find((each) =>
    LANGUAGES.some((language) => ACEBENCH_CATEGORIES.some((category) => hasCategory(each, language, category))),
  );
  if (root !== undefined) return root;
  const fault = existsSync(folder)
    ? 'holds no ACEBench data: it should be the checkout, or its data_all folder'
    : 'does not exist, so there is no ACEBench data';
  throw new InputError(`${displayPath(folder)} ${fault}. ${HOW_TO_GET}`);
}

export function hasCategory(root: string, language: AcebenchLanguage, category: string): boolean {
  return existsSync(pathOf(root, language, category));
}

export function readRows(root: string, language: AcebenchLanguage, category: string): AcebenchRow[] {
  const path = pathOf(root, language, category);
  const answersPath = join(dirname(path), 'possible_answer', basename(path));
  const missing = [path, answersPath].find((each) => !existsSync(each));
  if (missing) throw new InputError(`This copy of ACEBench lacks ${displayPath(missing)}. ${HOW_TO_GET}`);

  const questions = byId(readLines(path));
  const answers = byId(readLines(answersPath));
  const dialogues = groupBy(questions.keys(), dialogueOf);
  return [...questions].map(([id, line]) => {
    const { question: transcript, function: docs, time, profile } = line.row;
    if (typeof transcript !== 'string') throw line.errorAt('`question` must be text.');
    if (!Array.isArray(docs) || !docs.every(isDoc)) {
      throw line.errorAt('`function` must be a list of objects that each have a `name`.');
    }
    const answer = answers.get(id);
    if (!answer) throw line.errorAt(`${code(id)} has no answer in ${displayPath(answersPath)}.`);
    const groundTruth = answer.row.ground_truth ?? null;
    const need = groundTruthNeeds(groundTruth, category, docs);
    if (need) throw answer.errorAt(`\`ground_truth\` must ${need}.`);

    const dialogue = { id: dialogueOf(id), steps: dialogues.get(dialogueOf(id))?.length ?? 1 };
    return {
      entry: { id, category, language, ...(isMultiTurn(category) && { dialogue }) },
      transcript,
      time: stringOf(time),
      profile: isObject(profile) ? JSON.stringify(profile) : stringOf(profile),
      docs,
      groundTruth,
      exact: (part) => (part === 'docs' ? exactMember(line, 'function') : exactMember(answer, 'ground_truth')),
    };
  });
}

/** A Normal answer is one set of calls, or a list of such. */
export function alternativesOf<T>(groundTruth: T | T[]): T[] {
  return Array.isArray(groundTruth) ? groundTruth : [groundTruth];
}

function pathOf(root: string, language: AcebenchLanguage, category: string): string {
  return join(root, `data_${language}`, `data_${category}.json`);
}

function byId(lines: JsonLine[]): Map<string, JsonLine> {
  const found = new Map<string, JsonLine>();
  for (const line of lines) {
    const { id } = line.row;
    if (typeof id !== 'string') throw line.errorAt('`id` must be text.');
    if (found.has(id)) throw line.errorAt(`${code(id)} is also the id of an earlier row.`);
    found.set(id, line);
  }
  return found;
}

function dialogueOf(id: string): string {
  return id.replace(/_\d+$/, '');
}

function isDoc(doc: Json): doc is AcebenchFunction {
  return isObject(doc) && typeof doc.name === 'string';
}

function groundTruthNeeds(groundTruth: Json, category: string, docs: AcebenchFunction[]): string | undefined {
  if (category === 'special_irrelevant') return undefined;
  if (isSpecialCategory(category)) {
    const isTexts = (value: Json): boolean =>
      Array.isArray(value) && itemsOf(value).every((item) => typeof item === 'string');
    const entries = entriesOf(groundTruth);
    return entries.length > 0 && entries.every(([, value]) => isTexts(value))
      ? undefined
      : 'give a list of texts for each name';
  }
  const alternatives = alternativesOf<Json>(groundTruth);
  const calls = alternatives.flatMap(entriesOf);
  if (alternatives.length === 0 || !alternatives.every(isObject) || !calls.every(([, args]) => isObject(args))) {
    return 'give an object of arguments for each function, or be a list of such answers';
  }
  const stray = calls.find(([key]) => !docs.some((doc) => key.includes(doc.name)));
  return stray && `name only functions that the question offers, which ${code(stray[0])} is not`;
}

function exactMember(line: JsonLine, key: string): PythonValue {
  const row = loadJson(line.text) as Dict | undefined;
  if (!row) throw line.errorAt('This row is nested too deeply to read.');
  return row.get(key) ?? null;
}
