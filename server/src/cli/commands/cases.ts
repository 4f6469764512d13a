import { displayPath } from '../../base/files';
import { plural } from '../../base/text';
import { draftInto } from '../../benchmark/drafting';
import { estimateDrafting } from '../../benchmark/estimate';
import { withModels } from '../../benchmark/models';
import { briefsOf, DEFAULT_CASES_PER_TOOL } from '../../draft/draft';
import { printable } from '../../report/terminal';
import { connectionOf, describeEstimate, draftingModel, type ModelOptions } from '../model-options';
import { EXIT, print } from '../output';
import type { SourceOptions } from '../source';
import { subjectOf } from '../subject';

export interface CasesOptions extends SourceOptions, ModelOptions {
  cases?: string;
  perTool?: number;
  language?: string;
}

export async function cases(sources: string[], options: CasesOptions): Promise<number> {
  let subject = await subjectOf(sources, options);
  const { tools, agent, project } = subject;
  const job = {
    tools,
    wanted: tools,
    agent,
    existing: subject.cases,
    perTool: options.perTool ?? DEFAULT_CASES_PER_TOOL,
    language: options.language,
  };
  if (options.dryRun) {
    print(describeEstimate(estimateDrafting(job)));
    return EXIT.ok;
  }
  if (briefsOf(job).length > 0) {
    const connection = connectionOf(options);
    const before = subject;
    subject = await withModels(connection, async (dispatcherFor) =>
      draftInto(before, job, await dispatcherFor(draftingModel(options, project.config)), connection.listen),
    );
  }
  print(printable(`${displayPath(subject.casePath)} has ${plural(subject.cases.length, 'case')}.`));
  for (const { tool, count } of briefsOf({ ...job, existing: subject.cases })) {
    print(
      `  ${printable(tool.name)} has ${job.perTool - count} of ${job.perTool}, not counting any derived from its schema.`,
    );
  }
  return EXIT.ok;
}
