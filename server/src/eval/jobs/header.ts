import { hash } from 'node:crypto';
import type { Project } from '../../config/project';
import type { Model } from '../../models/model';
import { thresholdsOf } from '../results/gates';
import { RUN_FILE_VERSION, type RunHeader } from '../results/record';

export const DEFAULT_SEED = 1;

/** What a job says of its run. A run without a case file or tools of its own leaves those out. */
export interface HeaderParts extends Partial<Omit<RunHeader, 'toolset' | 'settings'>> {
  toolset: Partial<RunHeader['toolset']> & { name: string };
  settings: Partial<RunHeader['settings']> & { probes: string[] };
}

export function modelRouteOf({ fingerprint, isPrompted = false }: Model): NonNullable<RunHeader['route']> {
  return { digest: hash('sha256', fingerprint).slice(0, 8), prompted: isPrompted };
}

/** Replies that were saved or recorded bring only the name of their model. */
export function newHeader({ config }: Project, model: Model | string, parts: HeaderParts): RunHeader {
  const { name, files = [], tools = [], ...toolset } = parts.toolset;
  const { probes, seed = DEFAULT_SEED, repeat = 1, ...settings } = parts.settings;
  return {
    version: RUN_FILE_VERSION,
    startedAt: new Date().toISOString(),
    ...(typeof model === 'string' ? { model } : { model: model.id, route: modelRouteOf(model) }),
    // A run file has these keys, even where they hold nothing.
    caseFile: '',
    agent: {},
    cases: [],
    planned: 0,
    notRun: [],
    changedTools: [],
    offers: [],
    ...parts,
    toolset: { name, files, tools, ...toolset },
    settings: { probes, seed, repeat, ...settings, thresholds: thresholdsOf(config.gates) },
  };
}
