import { randomBytes } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../base/errors';
import { displayPath, withFile } from '../base/files';
import { member, tryParseJson } from '../base/json';
import type { RunHeader, TrialRecord } from './record';

const STATE_FOLDER = '.toolgauge';

/** A new path in the project's runs folder, which sorts by time and ignores itself in git. */
export function newRunPath(root: string, { startedAt, toolset }: RunHeader): string {
  const ignore = join(root, STATE_FOLDER, '.gitignore');
  withFile('write', dirname(ignore), () => {
    mkdirSync(dirname(ignore), { recursive: true });
    if (!existsSync(ignore)) writeFileSync(ignore, '*\n', { flag: 'wx' });
  });
  const time = startedAt.slice(0, 19).replaceAll(':', '-');
  const name = toolset.name.replace(/[^\p{L}\p{N}.-]+/gu, '-').slice(0, 60);
  return join(root, STATE_FOLDER, 'runs', `${time}-${name}-${randomBytes(2).toString('hex')}.jsonl`);
}

function mayReplace(path: string): boolean {
  const [first = ''] = readFileSync(path, 'utf8').split('\n', 1);
  return first === '' ? statSync(path).size === 0 : member(tryParseJson(first), 'planned') !== undefined;
}

/** Appends each trial as it ends. The file is made with the first, so a run that never starts replaces nothing. */
export class RunWriter {
  private descriptor?: number;

  constructor(
    readonly path: string,
    private readonly header: RunHeader,
  ) {
    withFile('write', path, () => {
      if (existsSync(path) && !mayReplace(path))
        throw new InputError(`${displayPath(path)} exists and is not a run file, so it is left alone.`);
      mkdirSync(dirname(path), { recursive: true });
      accessSync(dirname(path), constants.W_OK);
    });
  }

  append(trial: TrialRecord): void {
    withFile('write', this.path, () => {
      const lines = this.descriptor === undefined ? [this.header, trial] : [trial];
      this.descriptor ??= openSync(this.path, 'w');
      writeFileSync(this.descriptor, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    });
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
  }
}
