import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readFromDisk, type SourceReader } from '../syntax/source';
import { parseTyped, valueOrThrow } from '../syntax/typed';
import { configSchema, type Config } from './config';

export const CONFIG_FILE = 'toolgauge.json';

export interface Project {
  /** Where runs are kept, and what stored paths are relative to. */
  root: string;
  config: Config;
}

/** The project of the nearest toolgauge.json at or above `folder`; without one, `workspace` with no settings. */
export function findProject(folder: string, workspace: string, read: SourceReader = readFromDisk): Project {
  for (let root = folder; ; root = dirname(root)) {
    const path = join(root, CONFIG_FILE);
    if (existsSync(path)) return { root, config: valueOrThrow(parseTyped(read(path), configSchema)) };
    if (dirname(root) === root) return { root: workspace, config: {} };
  }
}
