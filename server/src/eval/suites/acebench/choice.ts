import { InputError } from '../../../base/errors';
import { code, didYouMean, listOf } from '../../../base/text';
import type { SuiteChoice } from '../suite';
import { ACEBENCH_CATEGORIES, GROUPS, LANGUAGES, type AcebenchLanguage } from './categories';

export function isAgent(name: string): boolean {
  return /^agent(_|$)/.test(name);
}

export function languageNamed(name: unknown): AcebenchLanguage | undefined {
  return LANGUAGES.find((language) => language === name);
}

export function chosenLanguage({ language }: SuiteChoice): AcebenchLanguage | undefined {
  const known = languageNamed(language);
  if (known || language === undefined) return known;
  throw new InputError(`ACEBench has no language ${code(language)}. It has ${listOf(LANGUAGES.map(code))}.`);
}

/** In the suite's order, with groups spelt out. */
export function chosenCategories({ categories = [] }: SuiteChoice): readonly string[] {
  const known = [...GROUPS, ...ACEBENCH_CATEGORIES];
  const unknown = categories.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new InputError(whyUnknown(unknown, known));
  if (categories.length === 0) return ACEBENCH_CATEGORIES;
  return ACEBENCH_CATEGORIES.filter((category) => categories.some((name) => namesCategory(name, category)));
}

export function namesCategory(name: string, category: string): boolean {
  return name === category || (GROUPS.includes(name) && category.startsWith(name));
}

function whyUnknown(name: string, known: string[]): string {
  if (isAgent(name)) {
    return `${code(name)} is of ACEBench's Agent part, which Toolgauge does not run. It runs \`normal\` and \`special\`.`;
  }
  const unprefixed = ACEBENCH_CATEGORIES.find((category) => category.endsWith(`_${name}`));
  const hint = unprefixed ? ` Did you mean ${code(unprefixed)}?` : didYouMean(name, known);
  return `ACEBench has no category ${code(name)}.${hint || ` It has ${known.map(code).join(', ')}.`}`;
}
