import {
  closeSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../base/errors';
import { displayPath, replaceText, withFile } from '../base/files';
import { member, tryParseJson } from '../base/json';
import { lockRun } from './lock';
import type { Run, TrialRecord } from './record';

function mayReplace(path: string): boolean {
  if (!statSync(path).isFile()) return false;
  const text = readFileSync(path, 'utf8');
  return text === '' || member(tryParseJson(text.trimStart().split('\n', 1)[0] ?? ''), 'planned') !== undefined;
}

const lineOf = (value: object): string => `${JSON.stringify(value)}\n`;

/**
 * Writes the run so far in one step, then appends each trial as it ends, so that the file opens whenever the process
 * dies. A run in which no trial ends leaves no file, and one in which none is judged replaces none, unless it is a
 * shard that has none to run.
 */
export class RunWriter {
  private readonly unlock: () => void;
  private readonly isNew: boolean;
  private descriptor?: number;
  private length = 0;
  private hasAppended = false;
  private readonly unwritten: TrialRecord[];

  constructor(
    readonly path: string,
    private readonly soFar: Run,
  ) {
    this.unwritten = [...soFar.trials];
    this.isNew = !existsSync(path);
    this.unlock = withFile('write', path, () => {
      if (!this.isNew && !mayReplace(path))
        throw new InputError(`${displayPath(path)} exists and is not a run file, so it is left alone.`);
      mkdirSync(dirname(path), { recursive: true });
      return lockRun(path);
    });
    try {
      if (this.isNew || soFar.header.planned === 0) this.open();
    } catch (error) {
      this.unlock();
      throw error;
    }
  }

  append(trial: TrialRecord): void {
    if (this.descriptor === undefined && trial.status === 'errored') {
      this.unwritten.push(trial);
      return;
    }
    const descriptor = this.descriptor ?? this.open();
    const line = Buffer.from(lineOf(trial));
    withFile('write', this.path, () => {
      try {
        writeFileSync(descriptor, line);
      } catch (error) {
        // A full disk takes part of the line.
        ftruncateSync(descriptor, this.length);
        throw error;
      }
    });
    this.length += line.length;
    this.hasAppended = true;
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    if (this.isNew && !this.hasAppended && this.soFar.header.planned > 0) rmSync(this.path, { force: true });
    this.unlock();
  }

  private open(): number {
    replaceText(this.path, [this.soFar.header, ...this.unwritten].map(lineOf).join(''));
    this.descriptor = withFile('write', this.path, () => openSync(this.path, 'a'));
    this.length = fstatSync(this.descriptor).size;
    return this.descriptor;
  }
}

/** Saves a run that has ended. */
export function writeRun(path: string, { header, trials }: Run): void {
  const writer = new RunWriter(path, { header, trials: [] });
  try {
    for (const trial of trials) writer.append(trial);
  } finally {
    writer.close();
  }
}
