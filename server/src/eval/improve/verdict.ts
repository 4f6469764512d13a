import { groupBy } from '../../base/collections';
import { code, listOf, plural } from '../../base/text';
import type { Run } from '../results/record';
import { changesOf } from '../results/statistics/change';
import type { PairedScore } from '../results/statistics/permutation';
import { mean, rateOf } from '../results/statistics/statistics';
import { compareRuns } from '../results/compare';
import { caseScores, pairsOf } from '../results/scores';
import { isAbout } from './failures';
import { MIN_PART_CASES, whyTooFewCases, toolOf, type CaseSet } from './fresh';
import { failingOnRefusal } from './server-errors';
import type { ImproveTask } from './task';
import type { Candidate } from '../results/improvement';

/** A loss is settled once the 95% interval of its share of a part's cases ends below this. */
const SETTLED_SHARE = 0.2;

export interface CandidateVerdict extends Pick<Candidate, 'outcome' | 'caveat' | 'comparison' | 'tools'> {
  /** The parts that the edit took calls from, where that is neither significant nor settled. */
  unsettled: CaseSet[];
}

type ByTool = ReadonlyMap<CaseSet, (PairedScore & { id: string })[]>;

const casesOf = (part: CaseSet): string => (part === undefined ? 'that expect no call' : `of ${code(part)}`);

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
      of: casesOf(name),
      pairs,
    })),
    ...(siblings.length > 1 ? [{ of: 'of the other tools', pairs: siblings.flat() }] : []),
  ].filter(({ pairs }) => pairs.length >= MIN_PART_CASES);
  const changes = changesOf(parts.map(({ pairs }) => pairs));
  const lost = parts.find((_, index) => changes[index]?.outcome === 'worse');
  if (!lost) return undefined;
  const broken = lost.pairs.filter(({ before, after }) => mean(after) < before);
  return `It breaks ${broken.length} of the ${lost.pairs.length} cases ${lost.of}, which is more than chance.`;
}

/** The parts with cases that passed and now call the edited tool, unless the loss is known to be small. Worst first. */
function unsettledIn(byTool: ByTool, tool: string, after: Run): { part: CaseSet; taken: number; n: number }[] {
  const calling = new Set(
    after.trials.filter(({ problems }) => problems.some((each) => isAbout(tool, each))).map((trial) => trial.case),
  );
  return [...byTool]
    .flatMap(([part, pairs]) => {
      const taken = pairs.filter((pair) => calling.has(pair.id) && mean(pair.after) < pair.before).length;
      if (part === tool || taken === 0) return [];
      // A model that wavers between two tools loses some cases and gains others, whatever the edit.
      const lost = taken - pairs.filter((pair) => mean(pair.after) > pair.before).length;
      const [, most = 1] = rateOf(pairs.map((_, index) => Number(index < lost))).interval ?? [];
      return most < SETTLED_SHARE ? [] : { part, taken, n: pairs.length };
    })
    .sort((a, b) => b.taken / b.n - a.taken / a.n);
}

/** Sets a candidate's trials against the original's, on the same cases. `among` is from `testsAllowedFor`. */
export function judgeCandidate(task: ImproveTask, original: Run, edited: Run, among: number): CandidateVerdict {
  const scored = (run: Run): Run => (task.failures.length > 0 ? run : failingOnRefusal(run, task.original.name));
  const [before, after] = [scored(original), scored(edited)];
  const comparison = compareRuns(before, after, among);
  const cases = new Map(before.header.cases.map((each) => [each.id, each]));
  const pairs = pairsOf(caseScores(before.trials), caseScores(after.trials));
  const byTool: ByTool = groupBy(pairs, ({ id }) => {
    const paired = cases.get(id);
    return paired && toolOf(paired);
  });
  const names = new Set([task.original, ...task.rivals, ...task.subject.tools].map(({ name }) => name));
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

  const judged = { comparison, tools, unsettled: [] };
  const loss = lossIn(byTool, task.original.name);
  if (loss !== undefined) return { outcome: 'worse', caveat: loss, ...judged };
  const outcome = comparison.change?.outcome ?? 'inconclusive';
  const doubts = outcome === 'worse' ? [] : unsettledIn(byTool, task.original.name, after);
  if (doubts.length > 0) {
    const takings = listOf(doubts.map(({ part, taken, n }) => `${taken} of the ${plural(n, 'case')} ${casesOf(part)}`));
    const caveat = `With it, ${code(task.original.name)} is newly called in ${takings}. More cases must show whether that is chance.`;
    return { outcome: 'inconclusive', caveat, ...judged, unsettled: doubts.map(({ part }) => part) };
  }
  const shortfall = whyTooFewCases(
    task,
    pairs.flatMap(({ id }) => cases.get(id) ?? []),
  );
  if (outcome !== 'better' || shortfall === undefined) return { outcome, ...judged };
  const caveat = `It looks better, but was judged on only ${shortfall}.`;
  return { outcome: 'inconclusive', caveat, ...judged };
}

const RANKS = { better: 0, inconclusive: 1, worse: 2 };

/** By outcome, then by the cases gained, then by tokens. */
export function bestFirst(a: Candidate, b: Candidate): number {
  const gain = ({ comparison: { fixed, broken } }: Candidate): number => fixed.length - broken.length;
  return RANKS[a.outcome] - RANKS[b.outcome] || gain(b) - gain(a) || a.tokens.after - b.tokens.after;
}
