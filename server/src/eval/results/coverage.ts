import { isDeprecated } from '../../tools/deprecation';
import type { RunHeader, TrialRecord } from './record';
import { isAsWritten, schemaCaseIds, waivedCalls } from './scores';
import { agentCalls } from './verdicts';

/** The tools, but for deprecated ones, that no judged case expects and no conversation put to use. A case derived from a schema tests none. */
export function untestedTools(header: RunHeader, trials: readonly TrialRecord[]): string[] {
  const fromSchema = schemaCaseIds(header);
  const waived = waivedCalls(header.cases);
  const toolsOf = (trial: TrialRecord): string[] => [
    ...[...(isAsWritten(trial) ? trial.expected : []), ...waived(trial), ...agentCalls(trial)].map(({ tool }) => tool),
    ...(trial.conversation?.safety?.tools ?? []),
  ];
  const tested = new Set(
    trials
      .filter((trial) => trial.status !== 'errored' && trial.probe !== 'safety' && !fromSchema.has(trial.case))
      .flatMap(toolsOf),
  );
  const { tools, deprecated = [] } = header.toolset;
  return tools
    .filter((tool) => !tested.has(tool.name) && !deprecated.includes(tool.name) && !isDeprecated(tool))
    .map(({ name }) => name);
}
