import { groupBy } from '../../base/collections';
import type { Case } from '../../eval/cases/case';
import type { HistoryItem } from '../../protocol';
import { modelLabel } from '../../eval/results/view/wording';
import type { Run, TrialRecord } from '../../eval/results/record';
import { disputedCaseIds } from '../../eval/results/disputed';
import { evidenceOf, type Evidence } from '../../eval/results/evidence';
import { figuresOf } from '../../eval/results/history';
import { serverEvidence } from '../../eval/results/live/evidence';
import type { ServedTool } from '../../eval/results/live/summary';
import { loggedEvidence } from '../../eval/results/logged';
import { isRunOfLogs } from '../../eval/results/record-parts';
import { keepsNative } from '../../eval/results/native';
import { remarksOf } from '../../eval/results/remarks';
import { isAsWritten } from '../../eval/results/scores';
import { summarize } from '../../eval/results/summary';
import type { ToolSummary } from '../../eval/results/tools';
import type { ToolDefinition } from '../../tools/definition';

/** All that is kept of a run that has been read. */
export interface Digest {
  item: HistoryItem;
  definitions: Map<string, ToolDefinition>;
  /** The definitions have their native fields. */
  keepsNative: boolean;
  caseFile: string;
  cases: Case[];
  /** Some definitions were sent as far as their code could be read. */
  isPartial: boolean;
  /** Where a server gave the definitions: by tool, a digest of what its code said. */
  inCode: Map<string, string>;
  /** By tool, a digest of its `outputSchema`. */
  outputs: Map<string, string>;
  /** A tool is rated on cases derived from its schema only if it has no others. */
  rates: Map<string, ToolSummary & { fromSchema: boolean }>;
  /** The tools that it called on a live server. */
  served: Map<string, ServedTool>;
  evidence: Evidence[];
  /** The cases that were judged as written. */
  judged: Set<string>;
  /** Those that the run set aside. */
  disputed: Set<string>;
  /** By probe, how many of its variants were judged on each case. */
  probed: Map<string, Map<string, number>>;
}

function probedIn(trials: readonly TrialRecord[]): Digest['probed'] {
  const judged = trials.filter(({ status }) => status !== 'errored');
  const variantsByCase = (own: TrialRecord[]): Map<string, number> =>
    new Map(
      [...groupBy(own, (trial) => trial.case)].map(([id, same]) => [
        id,
        new Set(same.map((each) => each.variant)).size,
      ]),
    );
  return new Map([...groupBy(judged, ({ probe }) => probe)].map(([probe, own]) => [probe, variantsByCase(own)]));
}

export function digestOfRun(file: string, run: Run): Digest {
  const { header, trials } = run;
  const summary = summarize(run);
  const { tools, schemaTools } = summary;
  const judged = trials.filter((trial) => trial.status !== 'errored' && isAsWritten(trial));
  const rated = [
    ...schemaTools.map((tool) => ({ ...tool, fromSchema: true })),
    ...tools.map((tool) => ({ ...tool, fromSchema: false })),
  ];
  return {
    item: { ...figuresOf(run, summary), file, model: modelLabel(header) },
    definitions: new Map(header.toolset.tools.map((tool) => [tool.name, tool])),
    keepsNative: keepsNative(header),
    caseFile: header.caseFile,
    cases: header.cases,
    isPartial: header.toolset.partial !== undefined,
    inCode: new Map(Object.entries(header.toolset.inCode ?? {})),
    outputs: new Map(Object.entries(header.toolset.outputs ?? {})),
    rates: new Map(rated.filter((tool) => tool.n > 0).map((tool) => [tool.name, tool])),
    served: new Map(summary.live?.served.map((tool) => [tool.name, tool])),
    evidence: isRunOfLogs(header)
      ? loggedEvidence(run)
      : [...evidenceOf(run), ...serverEvidence(summary.live), ...remarksOf(header, summary)],
    judged: new Set(judged.map((trial) => trial.case)),
    disputed: disputedCaseIds(run),
    probed: probedIn(trials),
  };
}
