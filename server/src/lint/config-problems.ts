import { code, didYouMean } from '../base/text';
import type { Config } from '../config/config';
import type { SyntaxProblem } from '../base/syntax/tree';
import { problemAt, type TypedFile } from '../base/syntax/typed';
import { COMPUTED_NAME_RULE, SYNTAX_RULE } from './engine';
import { RULES } from './rules';

/** What is wrong with a config, rule ids that do not exist included. */
export function configProblems({ root, value, problems }: TypedFile<Config>): SyntaxProblem[] {
  if (!value) return problems;
  const ids = RULES.map((rule) => rule.id);
  const uses = [
    ...Object.keys(value.rules ?? {}).map((id) => ({ id, path: ['rules', id], part: 'key' as const })),
    ...(value.ignore ?? []).flatMap((entry, index) =>
      typeof entry === 'string' ? [] : { id: entry.rule, path: ['ignore', index, 'rule'], part: 'value' as const },
    ),
  ];
  return uses
    .filter(({ id }) => !ids.includes(id))
    .map(({ id, path, part }) => problemAt(root, path, refusalOf(id, ids), part));
}

function refusalOf(id: string, ids: readonly string[]): string {
  if (id === COMPUTED_NAME_RULE) return `${code(id)} says which tools were not checked, and cannot be turned off.`;
  return id === SYNTAX_RULE
    ? `${code(id)} is always an error and cannot be turned off. To skip a file, list it under \`ignore\`.`
    : `There is no rule ${code(id)}.${didYouMean(id, ids)}`;
}
