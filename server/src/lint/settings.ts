import { memoize } from '../base/collections';
import type { Config } from '../config/config';
import type { Target } from '../config/names';
import { configuredToolset, type Project } from '../config/project';
import type { LintSettings } from './rule';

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
