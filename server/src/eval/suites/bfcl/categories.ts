export const BFCL_CATEGORIES = [
  'simple_python',
  'simple_java',
  'simple_javascript',
  'multiple',
  'parallel',
  'parallel_multiple',
  'irrelevance',
  'live_simple',
  'live_multiple',
  'live_parallel',
  'live_parallel_multiple',
  'live_irrelevance',
  'live_relevance',
] as const;

/** Asks some cases of the other categories again, in each configuration of the prompt. */
export { FORMAT_SENSITIVITY } from '../../results/suite-weights';

export type Category = (typeof BFCL_CATEGORIES)[number];
export type BfclLanguage = 'python' | 'java' | 'javascript';

export function isCategory(name: string): name is Category {
  return (BFCL_CATEGORIES as readonly string[]).includes(name);
}

export function isMultiTurnOrAgentic(name: string): boolean {
  return /^(?:multi_turn|agentic|memory|web_search)/.test(name);
}

/** The others ask only whether anything is called. */
export function hasAnswers(category: Category): boolean {
  return !category.endsWith('relevance');
}

export function languageOfCategory(category: Category): BfclLanguage {
  if (category === 'simple_java') return 'java';
  return category === 'simple_javascript' ? 'javascript' : 'python';
}
