import {
  closeSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { InputError } from '../base/errors';
import { displayPath, replaceText, withFile } from '../base/files';
import { member, tryParseJson } from '../base/json';
import { lockRun } from './lock';
import { RUN_FILE_VERSION, type Run, type TrialRecord } from './record';
import { makeFolderOfRun } from './state-folder';

function checkReplaceable(path: string): void {
  const text = statSync(path).isFile() ? readFileSync(path, 'utf8') : undefined;
  if (text === '') return;
  const header = tryParseJson(text?.trimStart().split('\n', 1)[0] ?? '');
  if (member(header, 'planned') === undefined)
    throw new InputError(`${displayPath(path)} exists and is not a run file, so it is left alone.`);
  const version = member(header, 'version');
  if (typeof version === 'number' && version > RUN_FILE_VERSION)
    throw new InputError(`${displayPath(path)} is a run file of a newer Toolgauge, so it is left alone.`);
}

const lineOf = (value: object): string => `${JSON.stringify(value)}\n`;

/**
 * Writes the run so far in one step, then appends each trial as it ends, so that the file opens whenever the process
 * dies. A run in which no trial ends leaves no file, and one in which none is judged replaces none, unless it is a
 * shard that has none to run. A file that is deleted meanwhile is written again at the end.
 */
export class RunWriter {
  private readonly unlock: () => void;
  private readonly isNew: boolean;
  private descriptor?: number;
  private length = 0;
  private hasAppended = false;
  private readonly trials: TrialRecord[];

  constructor(
    readonly path: string,
    private readonly soFar: Run,
  ) {
    this.trials = [...soFar.trials];
    this.isNew = !existsSync(path);
    this.unlock = withFile('write', path, () => {
      if (!this.isNew) checkReplaceable(path);
      makeFolderOfRun(path);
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
      this.trials.push(trial);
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
    this.trials.push(trial);
    this.hasAppended = true;
  }

  close(): void {
    try {
      if (this.descriptor === undefined) return;
      closeSync(this.descriptor);
      if (this.isNew && !this.hasAppended && this.soFar.header.planned > 0) rmSync(this.path, { force: true });
      else if (!existsSync(this.path)) this.writeAll();
    } finally {
      this.unlock();
    }
  }

  private writeAll(): void {
    makeFolderOfRun(this.path);
    replaceText(this.path, [this.soFar.header, ...this.trials].map(lineOf).join(''));
  }

  private open(): number {
    this.writeAll();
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
