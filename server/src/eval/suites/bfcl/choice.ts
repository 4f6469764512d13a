import { InputError } from '../../../base/errors';
import { code, didYouMean } from '../../../base/text';
import type { Question, SuiteChoice } from '../suite';
import { BFCL_CATEGORIES, FORMAT_SENSITIVITY, isCategory, isMultiTurnOrAgentic } from './categories';
import type { Data } from './data';
import { NATIVE, promptedForm } from './forms';
import { CONFIGURATIONS, DEFAULT_CONFIGURATION } from './prompt';
import { BfclQuestion } from './question';

const NAMES: readonly string[] = [...BFCL_CATEGORIES, FORMAT_SENSITIVITY];

export function checkChoice({ categories = [], language }: SuiteChoice): void {
  if (language !== undefined) {
    throw new InputError(
      'BFCL has no choice of language. For Java or JavaScript, choose the category `simple_java` or `simple_javascript`.',
    );
  }
  const unknown = categories.find((name) => !NAMES.includes(name));
  if (unknown === undefined) return;
  const fault = isMultiTurnOrAgentic(unknown)
    ? `${code(unknown)} is among BFCL's multi-turn and agentic categories, which Toolgauge does not run.`
    : `BFCL has no category ${code(unknown)}.${didYouMean(unknown, NAMES)}`;
  throw new InputError(`${fault} Choose from ${NAMES.join(', ')}.`);
}

/** In the suite's own order, however the categories were listed. */
export function questionsOf(data: Data, { categories = data.categories, prompted }: SuiteChoice): Question[] {
  const form = prompted ? promptedForm(DEFAULT_CONFIGURATION) : NATIVE;
  return NAMES.filter((name) => categories.includes(name)).flatMap((name) => {
    if (isCategory(name)) return Array.from(data.rows(name).values(), (row) => new BfclQuestion(row, form));
    return data
      .formatSensitivityRows()
      .flatMap((row) => CONFIGURATIONS.map((each) => new BfclQuestion(row, promptedForm(each), each.name)));
  });
}
