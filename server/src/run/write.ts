import { randomBytes } from 'node:crypto';
import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withFile } from '../base/files';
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

/** Appends each trial as it ends. The file is made with the first, so a run that never starts replaces nothing. */
export class RunWriter {
  private descriptor?: number;

  constructor(
    readonly path: string,
    private readonly header: RunHeader,
  ) {
    withFile('write', path, () => {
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
