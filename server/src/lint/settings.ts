import { memoize } from '../base/collections';
import { code, didYouMean } from '../base/text';
import type { Config, Suppression } from '../config/config';
import type { Risk, Target } from '../config/names';
import { configuredToolset, type Project } from '../config/project';
import type { SyntaxProblem } from '../syntax/tree';
import { problemAt, type TypedFile } from '../syntax/typed';
import type { Severity } from './rule';
import { RULES } from './rules';

/** Findings are cached by the identity of this object. */
export interface LintSettings {
  /** Empty for the target that each envelope implies. */
  targets: readonly Target[];
  levels: ReadonlyMap<string, Severity | 'off'>;
  suppressions: readonly Suppression[];
  risks: ReadonlyMap<string, Risk>;
}

export const DEFAULT_SETTINGS: LintSettings = { targets: [], levels: new Map(), suppressions: [], risks: new Map() };

const knownSettings = memoize<Config, Map<string, LintSettings>>(() => new Map());

/** The settings for one file. `targets`, from the command line, replace those of the config. */
export function settingsFor(project: Project, path: string, targets?: readonly Target[]): LintSettings {
  const { config } = project;
  const toolset = configuredToolset(project, path);
  const key = JSON.stringify([toolset?.name, targets]);
  const settings = knownSettings(config).get(key) ?? {
    targets: targets ?? config.targets ?? [],
    levels: new Map(Object.entries(config.rules ?? {})),
    suppressions: config.ignore?.filter((entry) => typeof entry !== 'string') ?? [],
    risks: new Map(Object.entries(toolset?.risks ?? {})),
  };
  knownSettings(config).set(key, settings);
  return settings;
}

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
    .map(({ id, path, part }) => problemAt(root, path, `There is no rule ${code(id)}.${didYouMean(id, ids)}`, part));
}
