import { InputError } from '../../../base/errors';
import { displayPath } from '../../../base/files';
import { code } from '../../../base/text';
import type { Reply } from '../../../models/model';
import type { Question, Suite, SuiteChoice } from '../suite';
import { LANGUAGES } from './categories';
import { chosenCategories, chosenLanguage, namesCategory } from './choice';
import { findData, hasCategory, readRows } from './data';
import { questionOf } from './question';
import { readAcebenchReplies } from './replies';
import { writeCalls } from './write';

/** A chat template may open the block itself, and a reply may end before the block does. */
const THOUGHT = /^(?:[^]*?<\/think>\s*|\s*<think>[^]*)/;

export const acebench: Suite = { questions, readReplies: readAcebenchReplies };

function questions(folder: string, choice: SuiteChoice): Question[] {
  const [categories, onlyLanguage] = [chosenCategories(choice), chosenLanguage(choice)];
  const root = findData(folder);
  const parts = (onlyLanguage ? [onlyLanguage] : LANGUAGES).flatMap((language) =>
    categories.filter((category) => hasCategory(root, language, category)).map((category) => ({ language, category })),
  );
  const lacking = choice.categories?.find((name) => !parts.some(({ category }) => namesCategory(name, category)));
  if (lacking !== undefined || parts.length === 0) {
    const what = [lacking && ` of ${code(lacking)}`, onlyLanguage && ` in ${code(onlyLanguage)}`].join('');
    throw new InputError(`${displayPath(root)} holds no ACEBench questions${what}.`);
  }
  return parts.flatMap(({ language, category }) =>
    readRows(root, language, category).map((row) => questionOf(row, liveText)),
  );
}

/** Some servers take calls out of the text even when they were offered no tools. */
function liveText({ text, calls }: Reply): string {
  const answer = text.replace(THOUGHT, '');
  if (answer.trim() !== '' || calls.length === 0) return answer;
  return writeCalls(calls.map((call) => new Map(Object.entries(call)))) ?? answer;
}
