import { memoize } from '../base/collections';
import { isOnDisk } from '../base/files';
import type { Config } from '../config/config';
import type { Target } from '../config/names';
import { configuredToolset, isOfToolset, type Project } from '../config/project';
import { listingUri } from '../tools/mcp/listing';
import type { LintSettings } from './rule';

export const DEFAULT_SETTINGS: LintSettings = { targets: [], levels: new Map(), suppressions: [], risks: new Map() };

const knownSettings = memoize<Config, Map<string, LintSettings>>(() => new Map());

function suppressionsOf(project: Project): LintSettings['suppressions'] {
  const entries = project.config.ignore?.filter((entry) => typeof entry !== 'string') ?? [];
  return entries.map((entry) => {
    const { toolset } = entry;
    if (toolset === undefined) return entry;
    const coversFile = (path: string): boolean =>
      isOnDisk(path) ? isOfToolset(project, toolset, path) : path.split('?')[0] === listingUri(toolset);
    return { ...entry, coversFile };
  });
}

/** The settings for one file. `targets`, from the command line, replace those of the config. */
export function settingsFor(project: Project, path: string, targets?: readonly Target[]): LintSettings {
  const { config } = project;
  const toolset = configuredToolset(project, path);
  const key = JSON.stringify([toolset?.name, targets]);
  const settings = knownSettings(config).get(key) ?? {
    targets: targets ?? config.targets ?? [],
    levels: new Map(Object.entries(config.rules ?? {})),
    suppressions: suppressionsOf(project),
    risks: new Map(Object.entries(toolset?.risks ?? {})),
  };
  knownSettings(config).set(key, settings);
  return settings;
}
