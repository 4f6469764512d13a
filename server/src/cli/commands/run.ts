import { resolve } from 'node:path';
import type { Scope } from '../../eval/jobs/scope';
import { EXIT } from '../output';
import { projectHere } from '../project';
import { runJob, type PlayOptions } from '../run-job';
import { openBaseline, showRuns } from '../show-runs';
import type { SourceOptions } from '../source';
import { subjectOf } from '../subject';

interface RunOptions extends SourceOptions, PlayOptions, Pick<Scope, 'probes'> {
  cases?: string;
  scenarios?: string;
  tool?: string[];
  case?: string[];
  failed?: string;
}

export async function run(sources: string[], options: RunOptions): Promise<number> {
  const { tool: tools, case: caseIds, probes, sample, repeat, seed, shard, scenarios, failed } = options;
  const baseline = openBaseline(options);
  const hasSource = sources.length > 0 || (options.mcp ?? options.mcpHeader ?? options.live) !== undefined;
  const { subject, live } = hasSource || options.resume === undefined ? await subjectOf(sources, options) : {};
  const job = {
    subject,
    scope: { tools, caseIds, probes, sample, repeat, seed, shard },
    scenarios: scenarios && resolve(scenarios),
    namesCaseFile: options.cases !== undefined,
    failed: failed === undefined ? undefined : resolve(failed),
  };
  return runJob(
    { kind: 'toolset', ...job },
    subject?.project ?? projectHere(),
    { ...options, calling: live },
    (results) => {
      const hasNothingToRerun = results.every(
        ({ run: { header }, file }) => header.planned === 0 && file === undefined,
      );
      if (failed !== undefined && hasNothingToRerun && options.format === 'text')
        return options.gate ? EXIT.failed : EXIT.ok;
      const runs = results.map((result) => result.run);
      const whereabouts = results.map(({ file }) => ({ file, toolset: subject?.toolset }));
      return showRuns(runs, options, baseline, whereabouts);
    },
  );
}
