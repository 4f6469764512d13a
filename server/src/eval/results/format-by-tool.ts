import { groupBy } from '../../base/collections';
import type { RunHeader, TrialRecord } from './record';
import { mean, pairedDifference, type Difference } from './statistics/statistics';
import { caseScores, isAsWritten, pairsOf, schemaCaseIds } from './scores';

interface ToolFormatChange extends Difference {
  tool: string;
  variant: string;
}

/**
 * How each format change moved each tool's pass rate, the largest fall first. It describes and does not test: among
 * so many small samples, some move by chance.
 */
export function formatByTool(header: RunHeader, trials: readonly TrialRecord[]): ToolFormatChange[] {
  const fromSchema = schemaCaseIds(header);
  const expected = new Map(header.cases.map(({ id, expect }) => [id, [...new Set(expect.map(({ tool }) => tool))]]));
  const outcomes = trials
    .filter((trial) => (trial.probe === 'format' || isAsWritten(trial)) && !fromSchema.has(trial.case))
    .flatMap((trial) => (expected.get(trial.case) ?? []).map((tool) => ({ tool, trial })));

  return [...groupBy(outcomes, ({ tool }) => tool)]
    .flatMap(([tool, own]) => {
      const passes = ({ problems }: TrialRecord): boolean => problems.every((problem) => problem.tool !== tool);
      const conditions = groupBy(
        own.map(({ trial }) => trial),
        ({ probe, variant }) => (probe === 'format' ? variant : null),
      );
      const written = caseScores(conditions.get(null) ?? [], passes);
      return [...conditions].flatMap(([variant, changed]) => {
        if (variant === null) return [];
        const pairs = pairsOf(written, caseScores(changed, passes));
        const difference = pairedDifference(pairs.map(({ before, after }) => mean(after) - before));
        return difference ? { tool, variant, ...difference } : [];
      });
    })
    .sort((a, b) => a.mean - b.mean);
}
