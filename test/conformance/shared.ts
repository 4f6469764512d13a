import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ROOT } from '../support/project';

const DATA = resolve(process.env.TOOLGAUGE_DATA ?? join(ROOT, '../shared/data'));

/** A path in the conformance data, which is other people's and so is not in this repository. */
export function data(path: string): string {
  if (!existsSync(DATA)) throw new Error(`The conformance data is not at ${DATA}. Set TOOLGAUGE_DATA to its folder.`);
  return join(DATA, path);
}
