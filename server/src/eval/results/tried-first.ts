import { groupBy } from '../../base/collections';
import { guidanceOf } from '../cases/case';
import type { RunHeader, TrialRecord } from './record';

/** A tool that the agent often reached for before the one that was right. */
export interface TriedSibling {
  expected: string;
  called: string;
  /** The trials in which it did, out of those that expect that tool. */
  count: number;
  outOf: number;
  cases: string[];
}

/** Version 1 failed a look-up that the case did not name, so its passes cannot be told apart. */
export const hasFirstTry = ({ version, suite }: RunHeader): boolean => version > 1 && !suite;

export function passesAtFirstTry({ status, triedFirst = [] }: Pick<TrialRecord, 'status' | 'triedFirst'>): boolean {
  return status === 'passed' && triedFirst.length === 0;
}

/** Where the trial failed for that choice, it is a confusion, and is counted as one. */
export function triesIn({ expected, triedFirst = [], problems }: TrialRecord): { expected: string; called: string }[] {
  const tried = [...new Set(triedFirst)].filter((name) => !problems.some(({ called }) => called === name));
  return [...new Set(expected.map(({ tool }) => tool))].flatMap((tool) =>
    tried.map((called) => ({ expected: tool, called })),
  );
}

/** A read cannot stand in for a write, and a step that the prompt or another case of that tool names is meant. */
function isNeeded({ expected, called }: Pick<TriedSibling, 'expected' | 'called'>, header: RunHeader): boolean {
  const { toolset, agent, cases } = header;
  const leadsThere = cases.some(
    ({ expect, before = [], via = [], results = {} }) =>
      expect.some(({ tool }) => tool === expected) && [...before, ...via, ...Object.keys(results)].includes(called),
  );
  // A name that is a plain word, such as `search`, may stand in the prompt as just that.
  const isInPrompt =
    /[\w-][_A-Z-]/.test(called) &&
    guidanceOf(agent)
      .match(/[\w-]+/g)
      ?.includes(called) === true;
  return expected === called || (toolset.risks?.[expected] ?? 'read') !== 'read' || leadsThere || isInPrompt;
}

/** The most frequent first. It takes two cases: repeats of one are still a one-off. */
export function summarizeTriedFirst(header: RunHeader, trials: readonly TrialRecord[]): TriedSibling[] {
  const judged = trials.filter(({ status }) => status !== 'errored');
  const tries = judged.flatMap((trial) => triesIn(trial).map((pair) => ({ pair, id: trial.case })));
  return [...groupBy(tries, ({ pair }) => JSON.stringify(pair)).values()]
    .flatMap((same) => {
      const [pair, cases] = [same[0]?.pair, [...new Set(same.map(({ id }) => id))]];
      if (!pair || cases.length < 2 || isNeeded(pair, header)) return [];
      const outOf = judged.filter(({ expected }) => expected.some(({ tool }) => tool === pair.expected)).length;
      return { ...pair, count: same.length, outOf, cases };
    })
    .sort((a, b) => b.count - a.count);
}
