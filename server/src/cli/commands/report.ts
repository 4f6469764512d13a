import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { listOf } from '../../base/text';
import { mergeShards } from '../../eval/runner/merge';
import { readRun } from '../../eval/runner/read';
import { writeRun } from '../../eval/runner/write';
import { EXIT, tell } from '../output';
import { tellSaved } from '../progress';
import { openBaseline, showRuns, type ShowOptions } from '../show-runs';

interface ReportOptions extends ShowOptions {
  out?: string;
}

export function report(paths: string[], options: ReportOptions): number {
  const baseline = openBaseline(options);
  const merged = mergeShards(paths.map((path) => ({ path, ...readRun(path) })));
  const missing = merged.flatMap((run) => run.missing ?? []).map(String);
  if (missing.length > 0)
    tell(`The run is incomplete without ${missing.length > 1 ? 'shards' : 'shard'} ${listOf(missing)}.`);
  const runs = merged.map(({ header, trials }) => ({ header, trials }));
  // Shards have no one file, unless --out makes it.
  let files: (string | undefined)[] = runs.length === paths.length ? paths : [];
  if (options.out !== undefined) {
    const [only, ...others] = runs;
    if (!only || others.length > 0) throw new InputError('A run file holds one run, so --out takes the shards of one.');
    const saved = writeRun(resolve(options.out), only);
    tellSaved(saved);
    files = [saved.file];
  }
  const code = showRuns(
    runs,
    options,
    baseline,
    files.map((file) => ({ file: file && resolve(file) })),
  );
  return missing.length > 0 ? EXIT.incomplete : code;
}
