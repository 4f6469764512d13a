import { groupBy } from '../base/collections';
import { code } from '../base/text';
import type { Run } from '../run/record';
import { changesOf } from '../score/change';
import type { Pair } from '../score/permutation';
import { mean } from '../score/statistics';
import { compareRuns } from '../summary/compare';
import { caseScores, pairsOf } from '../summary/scores';
import { MIN_TO_SHOW_LOSS, shortfallOf, toolOf } from './fresh';
import type { Job } from './job';
import type { Candidate } from './result';

type Judged = Pick<Candidate, 'outcome' | 'caveat' | 'comparison' | 'tools'>;

/** The pairs of each tool's cases. Those that expect no call are under undefined. */
type ByTool = ReadonlyMap<string | undefined, Pair[]>;

/** Look k gets 1 / (k (k + 1)) of the 5%. Those shares add up to 1, so any number of looks stays within it. */
export const testsAllowedFor = (candidates: number, look: number): number => candidates * look * (look + 1);

/**
 * A part of the toolset that got significantly worse. It allows for the parts, and not for candidates or looks: there,
 * a stricter test would let more harm through.
 */
function lossIn(byTool: ByTool, tool: string): string | undefined {
  const siblings = [...byTool].flatMap(([name, pairs]) => (name === undefined || name === tool ? [] : [pairs]));
  const parts = [
    ...[...byTool].map(([name, pairs]) => ({
      of: name === undefined ? 'that expect no call' : `of ${code(name)}`,
      pairs,
    })),
    ...(siblings.length > 1 ? [{ of: 'of the other tools', pairs: siblings.flat() }] : []),
  ].filter(({ pairs }) => pairs.length >= MIN_TO_SHOW_LOSS);
  const changes = changesOf(parts.map(({ pairs }) => pairs));
  const lost = parts.find((_, index) => changes[index]?.outcome === 'worse');
  if (!lost) return undefined;
  const broken = lost.pairs.filter(({ before, after }) => mean(after) < before);
  return `It breaks ${broken.length} of the ${lost.pairs.length} cases ${lost.of}, which is more than chance.`;
}

/** Sets a candidate's trials against the original's, on the same cases. `among` is from `testsAllowedFor`. */
export function judgeCandidate(job: Job, before: Run, after: Run, among: number): Judged {
  const comparison = compareRuns(before, after, among);
  const cases = new Map(before.header.cases.map((each) => [each.id, each]));
  const pairs = pairsOf(caseScores(before.trials), caseScores(after.trials));
  const byTool: ByTool = groupBy(pairs, ({ id }) => {
    const paired = cases.get(id);
    return paired && toolOf(paired);
  });
  const names = new Set([job.original, ...job.rivals, ...job.subject.tools].map(({ name }) => name));
  const tools = [...names].flatMap((name) => {
    const own = byTool.get(name);
    if (!own) return [];
    return {
      name,
      n: own.length,
      before: mean(own.map((pair) => pair.before)),
      after: mean(own.flatMap((pair) => pair.after)),
    };
  });

  const loss = lossIn(byTool, job.original.name);
  if (loss !== undefined) return { outcome: 'worse', caveat: loss, comparison, tools };
  const outcome = comparison.change?.outcome ?? 'inconclusive';
  const shortfall = shortfallOf(
    job,
    pairs.flatMap(({ id }) => cases.get(id) ?? []),
  );
  if (outcome !== 'better' || shortfall === undefined) return { outcome, comparison, tools };
  const caveat = `It looks better, but was judged on only ${shortfall}.`;
  return { outcome: 'inconclusive', caveat, comparison, tools };
}

const RANKS = { better: 0, inconclusive: 1, worse: 2 };

/** By outcome, then by the cases gained, then by tokens. */
export function bestFirst(a: Candidate, b: Candidate): number {
  const gain = ({ comparison: { fixed, broken } }: Candidate): number => fixed.length - broken.length;
  return RANKS[a.outcome] - RANKS[b.outcome] || gain(b) - gain(a) || a.tokens.after - b.tokens.after;
}
