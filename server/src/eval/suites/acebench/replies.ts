import { resolve } from 'node:path';
import { getOrInsert } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { displayPath } from '../../../base/files';
import type { JsonLine } from '../../../base/lines';
import { code, plural } from '../../../base/text';
import { loadJson } from '../../../base/python/json';
import type { Dict } from '../../../base/python/value';
import { readReplyFiles, unanswered } from '../saved';
import type { Question, SavedReplies, SavedReply, SuiteChoice } from '../suite';
import { ACEBENCH_CATEGORIES, LANGUAGES, type AcebenchLanguage } from './categories';
import { chosenCategories, chosenLanguage, isAgent, languageNamed } from './choice';
import { findData, readRows } from './data';
import { questionOf } from './question';
import { writeCalls } from './write';

/** Reads rows with `raw`, `text` or `calls`, and the official runner's own, which have `result`. */
export function readAcebenchReplies(folder: string, files: readonly string[], choice: SuiteChoice): SavedReplies {
  const [categories, onlyLanguage] = [chosenCategories(choice), chosenLanguage(choice)];
  const root = findData(folder);
  const parts = new Map<string, Map<string, Question>>();
  const questionsIn = (language: AcebenchLanguage, category: string): Map<string, Question> =>
    getOrInsert(
      parts,
      `${language}/${category}`,
      () => new Map(readRows(root, language, category).map((row) => [row.entry.id, questionOf(row)])),
    );

  const leftOut = { agent: 0, unchosen: 0 };
  const replyIn = (line: JsonLine, fileLanguage: AcebenchLanguage | undefined): SavedReply | undefined => {
    const { id } = line.row;
    if (typeof id !== 'string') throw line.errorAt('A reply needs the `id` of its question, as text.');
    if (isAgent(id)) {
      leftOut.agent++;
      return undefined;
    }
    const [category, language] = [categoryOf(id, line), languageOf(line, fileLanguage)];
    if (!categories.includes(category) || language !== (onlyLanguage ?? language)) {
      leftOut.unchosen++;
      return undefined;
    }
    const question = questionsIn(language, category).get(id);
    if (!question) throw line.errorAt(`The ${code(language)} data has no question ${code(id)}.`);
    if (line.cut) return { question, ...unanswered('cut-off', line.cut) };
    const text = textOf(line);
    return { question, reply: { text, calls: [], raw: text } };
  };
  const { byFile, lost, cuts } = readReplyFiles(files, (line, file) =>
    replyIn(line, onlyLanguage ?? languageInPath(file)),
  );
  const saved = byFile.flat();

  const notes = [
    ...cuts,
    leftOut.agent > 0 && `Left out ${plural(leftOut.agent, 'row')} of the Agent part, which Toolgauge does not judge.`,
    leftOut.unchosen > 0 && `Left out ${plural(leftOut.unchosen, 'row')} of other categories or languages.`,
  ].filter((note) => note !== false);
  if (saved.length === 0) {
    throw new InputError([`There is no reply to judge in ${files.map(displayPath).join(', ')}.`, ...notes].join(' '));
  }
  return { saved, questions: [...parts.values()].flatMap((part) => [...part.values()]), lost, notes };
}

function categoryOf(id: string, line: JsonLine): string {
  const category = ACEBENCH_CATEGORIES.find((name) => name === line.row.category || id.startsWith(`${name}_`));
  if (category === undefined) throw line.errorAt(`${code(id)} is not the id of an ACEBench question.`);
  return category;
}

function languageOf(line: JsonLine, fileLanguage: AcebenchLanguage | undefined): AcebenchLanguage {
  const stated = line.row.language ?? fileLanguage;
  const language = languageNamed(stated);
  if (language) return language;
  throw line.errorAt(
    stated === undefined
      ? 'Ids repeat across languages, and neither this row nor its path says which it is in. Add --language en or --language zh.'
      : `\`language\` must be ${LANGUAGES.map(code).join(' or ')}.`,
  );
}

/** The official runner writes below `result_en` or `result_zh`. The mention nearest to the file counts. */
function languageInPath(file: string): AcebenchLanguage | undefined {
  return languageNamed(
    resolve(file)
      .split(/[\\/_.-]/)
      .findLast(languageNamed),
  );
}

function textOf(line: JsonLine): string {
  const { raw, text, result, calls } = line.row;
  const written = [raw, result, text].find((each) => typeof each === 'string');
  if (written) return written;
  if (calls === undefined) {
    // The official runner saves null when a model sends no content.
    if (written === '' || result === null) return '';
    throw line.errorAt('A reply needs `raw`, `text` or `result` as text, or a list of `calls`.');
  }
  const python = writeCalls((loadJson(line.text) as Dict | undefined)?.get('calls'));
  if (python === undefined) throw line.errorAt('`calls` must be a list of objects with a `name` and `arguments`.');
  return python;
}
