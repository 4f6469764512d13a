import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join, parse } from 'node:path';
import { InputError, messageOf } from '../../base/errors';
import { displayPath, replaceText, withFile } from '../../base/files';
import { isObject, member, tryParseJson } from '../../base/json';
import { lockRun } from './lock';
import { RUN_FILE_VERSION, type Run, type RunHeader, type TrialRecord } from '../results/record';
import { makeFolderOfRun } from './state-folder';

/** How far a run has come. */
interface Extent {
  judged: number;
  planned: number;
  isShard?: boolean;
}

const NOTHING: Extent = { judged: 0, planned: Infinity };

const isJudged = ({ status }: TrialRecord): boolean => status !== 'errored';

/** Of the run at `path`. Throws if that is a file which no run may replace. */
function extentAt(path: string): Extent {
  if (!existsSync(path)) return NOTHING;
  const text = statSync(path).isFile() ? readFileSync(path, 'utf8') : undefined;
  if (text === '') return NOTHING;
  const [first = '', ...lines] = text?.trimStart().split('\n') ?? [];
  const header = tryParseJson(first);
  const planned = member(header, 'planned');
  if (planned === undefined)
    throw new InputError(`${displayPath(path)} exists and is not a run file, so it is left alone.`);
  const version = member(header, 'version');
  if (typeof version === 'number' && version > RUN_FILE_VERSION)
    throw new InputError(`${displayPath(path)} is a run file of a newer Toolgauge, so it is left alone.`);
  accessSync(path, constants.W_OK);
  const judged = lines.filter((line) => (member(tryParseJson(line), 'status') ?? 'errored') !== 'errored');
  return { judged: judged.length, planned: Number(planned), isShard: isObject(member(header, 'shard')) };
}

/** Only a complete run replaces a complete one, and no incomplete run one that came further. A shard is only a part. */
function supersedes(run: Extent, older: Extent): boolean {
  if (run.isShard && !older.isShard && older.judged >= older.planned) return false;
  return run.judged >= run.planned || (older.judged < older.planned && run.judged >= older.judged);
}

function partialPath(path: string, number: number): string {
  const { dir, name, ext } = parse(path);
  return join(dir, `${name}.partial-${number}${ext}`);
}

function freePartialPath(path: string): string {
  for (let number = 1; ; number++) {
    const partial = partialPath(path, number);
    if (!lstatSync(partial, { throwIfNoEntry: false })) return partial;
  }
}

function isPartialOf(path: string, file: string): boolean {
  return file === partialPath(path, Number(/\.partial-(\d+)(\.[^.]*)?$/.exec(file)?.[1]));
}

/** Where a run went. */
export interface Saved {
  /** Absent when no trial was judged, and the older run was kept. */
  file?: string;
  /** The older run that this one was to replace, and did not. */
  kept?: string;
}

const lineOf = (value: object): string => `${JSON.stringify(value)}\n`;

/**
 * Writes the run so far in one step, then appends each trial as it ends, so that the file opens whenever the process
 * dies. Where that would cost an older run's trials, it writes beside that run, and takes its place only at the end, if
 * it `supersedes` it. A run in which no trial ends leaves no file, unless it is a shard that has none to run. A file
 * that is deleted meanwhile is written again at the end.
 */
export class RunWriter {
  private readonly unlocks: (() => void)[] = [];
  private readonly older: Extent;
  /** The file that is appended to. */
  private readonly path: string;
  private readonly isNew: boolean;
  private readonly descriptor: number;
  private length: number;
  private header: RunHeader;
  private trials: TrialRecord[];

  /** `resumed` is the file that `soFar` was read from, if that is not `target`. */
  constructor(
    private readonly target: string,
    soFar: Run,
    resumed = target,
  ) {
    this.header = soFar.header;
    this.trials = [...soFar.trials];
    try {
      this.older = this.take(target);
      const losesTrials = (resumed === target ? this.older : this.take(resumed)).judged > soFar.trials.length;
      this.path = losesTrials ? freePartialPath(target) : resumed;
      if (losesTrials) this.take(this.path);
      this.isNew = !existsSync(this.path);
      this.writeAll(this.path);
      this.descriptor = withFile('write', this.path, () => openSync(this.path, 'a'));
      this.length = fstatSync(this.descriptor).size;
    } catch (error) {
      this.unlock();
      throw error;
    }
  }

  append(trial: TrialRecord): void {
    const { descriptor } = this;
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
  }

  /** An `amended` run takes the place of what was written, whole or not at all. */
  close(amended?: Run): Saved {
    try {
      closeSync(this.descriptor);
      if (amended) {
        [this.header, this.trials] = [amended.header, amended.trials];
        this.writeAll(this.path);
      }
      return this.settle();
    } finally {
      this.unlock();
    }
  }

  private settle(): Saved {
    const { path, target, trials } = this;
    const { planned, shard } = this.header;
    const extent = { judged: trials.filter(isJudged).length, planned, isShard: (shard?.count ?? 1) > 1 };
    const isBeside = path !== target;
    if (this.isNew && extent.planned > 0 && (isBeside ? extent.judged : trials.length) === 0) {
      rmSync(path, { force: true });
      return isBeside ? { kept: target } : {};
    }
    if (!existsSync(path)) this.writeAll(path);
    if (!isBeside) return { file: path };
    if (!supersedes(extent, this.older)) return { file: path, kept: target };
    try {
      this.writeAll(target);
    } catch (error) {
      throw new InputError(`${messageOf(error)} The run is in ${displayPath(path)}.`);
    }
    if (isPartialOf(target, path)) rmSync(path, { force: true });
    return { file: target };
  }

  /** Locks a file for this run, and gives how far the run in it has come. */
  private take(path: string): Extent {
    return withFile('write', path, () => {
      const extent = extentAt(path);
      makeFolderOfRun(path);
      this.unlocks.push(lockRun(path));
      return extent;
    });
  }

  private unlock(): void {
    for (const unlock of this.unlocks) unlock();
  }

  private writeAll(path: string): void {
    makeFolderOfRun(path);
    replaceText(path, [this.header, ...this.trials].map(lineOf).join(''));
  }
}

/** Saves a run that has ended. */
export function writeRun(path: string, run: Run): Saved {
  const writer = new RunWriter(path, { header: run.header, trials: [] });
  try {
    for (const trial of run.trials) writer.append(trial);
  } catch (error) {
    writer.close();
    throw error;
  }
  return writer.close();
}
