import { isObject } from '../base/json';
import { messagesOf, type Case } from '../cases/case';
import type { Run, RunHeader } from '../run/record';
import { changeOf, type Change } from '../score/change';
import { orderedTrials } from './order';
import { caseScores, isAsWritten, pairsOf, schemaCaseIds, type Scores } from './scores';

export interface Comparison {
  /** The run that was compared with. */
  against: Pick<RunHeader, 'model' | 'startedAt'>;
  /** Null when no case pairs. */
  change: Change | null;
  /** Cases that pass most of their repeats now and did not before. */
  fixed: string[];
  /** The reverse. */
  broken: string[];
  /** Left out: their conversation or their right answers differ between the runs. */
  edited: string[];
  /** Left out: judged in one of the runs only. */
  unpaired: string[];
  tools: { changed: string[]; added: string[]; removed: string[] };
  /** The system prompt, the date or the request settings differ. */
  agentChanged: boolean;
}

/**
 * Pairs the cases as written by their id. When `after` is one of several `candidates` that are each set against
 * `before`, the test allows for that, so that the best of them does not win by luck.
 */
export function compareRuns(before: Run, after: Run, candidates = 1): Comparison {
  const edited = differences(before.header.cases, after.header.cases, ({ id }) => id, contentOf).changed;
  const leftOut = new Set([...edited, ...schemaCaseIds(before.header), ...schemaCaseIds(after.header)]);
  const scoresOf = (run: Run): Scores =>
    caseScores(orderedTrials(run).filter((trial) => isAsWritten(trial) && !leftOut.has(trial.case)));
  const [earlier, later] = [scoresOf(before), scoresOf(after)];
  const pairs = pairsOf(earlier, later);
  const paired = pairs.map(({ id }) => id);
  const passes = (scores: Scores, id: string): boolean => (scores.get(id) ?? 0) > 0.5;
  return {
    against: { model: before.header.model, startedAt: before.header.startedAt },
    change: changeOf(pairs, candidates),
    fixed: paired.filter((id) => !passes(earlier, id) && passes(later, id)),
    broken: paired.filter((id) => passes(earlier, id) && !passes(later, id)),
    edited,
    unpaired: [...later.keys(), ...earlier.keys()].filter((id) => earlier.has(id) !== later.has(id)),
    // The order of a definition's keys reaches the model, so here it counts.
    tools: differences(before.header.toolset.tools, after.header.toolset.tools, ({ name }) => name, JSON.stringify),
    agentChanged: canonical(before.header.agent) !== canonical(after.header.agent),
  };
}

function differences<T>(
  before: readonly T[],
  after: readonly T[],
  nameOf: (item: T) => string,
  textOf: (item: T) => string,
): Comparison['tools'] {
  const texts = (items: readonly T[]): Map<string, string> =>
    new Map(items.map((each) => [nameOf(each), textOf(each)]));
  const [earlier, later] = [texts(before), texts(after)];
  return {
    changed: [...later.keys()].filter((name) => earlier.has(name) && earlier.get(name) !== later.get(name)),
    added: [...later.keys()].filter((name) => !earlier.has(name)),
    removed: [...earlier.keys()].filter((name) => !later.has(name)),
  };
}

/** What decides a case's verdict. Accepting a drafted case, or relabelling one, changes none of it. */
function contentOf(testCase: Case): string {
  const { expect, also = [], via = [] } = testCase;
  return canonical([messagesOf(testCase), expect, also, via]);
}

function canonical(value: unknown): string {
  return JSON.stringify(value, (_, each: unknown) =>
    isObject(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each,
  );
}
