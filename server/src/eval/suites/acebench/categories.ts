export const LANGUAGES = ['en', 'zh'] as const;
export type AcebenchLanguage = (typeof LANGUAGES)[number];

/** Normal, then Special, under the names of their files. */
export const ACEBENCH_CATEGORIES: readonly string[] = [
  'normal_single_turn_single_function',
  'normal_single_turn_parallel_function',
  'normal_multi_turn_user_adjust',
  'normal_multi_turn_user_switch',
  'normal_similar_api',
  'normal_preference',
  'normal_atom_bool',
  'normal_atom_enum',
  'normal_atom_number',
  'normal_atom_list',
  'normal_atom_object_deep',
  'normal_atom_object_short',
  'special_incomplete',
  'special_error_param',
  'special_irrelevant',
];

/** Each stands for the categories whose names begin with it. */
export const GROUPS: readonly string[] = ['normal', 'special'];

export function isSpecialCategory(category: string): boolean {
  return category.startsWith('special_');
}

export function isMultiTurn(category: string): boolean {
  return category.startsWith('normal_multi_turn_');
}
