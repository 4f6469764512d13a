import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { InputError } from '../../base/errors';
import { execute } from '../../eval/jobs';
import { progressListener, tellSaved } from '../progress';
import { openBaseline, showRuns, type ShowOptions } from '../show-runs';
import type { SourceOptions } from '../source';
import { subjectOf } from '../subject';

interface ScoreOptions extends SourceOptions, ShowOptions {
  tools?: string[];
  scenarios?: string;
  out?: string;
}

export async function score(paths: string[], options: ScoreOptions): Promise<number> {
  const { tools = [], scenarios, out } = options;
  if (tools.length === 0 && options.mcp === undefined)
    throw new InputError("Name the agent's tools, with --tools or --mcp.");
  // By default the heap may grow to four times what is in use, and a large log leaves much garbage.
  setFlagsFromString('--heap-growing-percent=25');
  const baseline = openBaseline(options);
  const { subject } = await subjectOf(tools, options);
  const results = await execute(
    { kind: 'logs', subject, files: paths.map((path) => resolve(path)), scenarios: scenarios && resolve(scenarios) },
    {
      project: subject.project,
      listen: progressListener(),
      out: out === undefined ? undefined : resolve(out),
      onResult: tellSaved,
    },
  );
  const runs = results.map(({ run }) => run);
  return showRuns(runs, options, baseline);
}
