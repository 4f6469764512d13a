import { parseArguments } from '../../base/arguments';
import { groupBy } from '../../base/collections';
import { canonical } from '../../base/json';
import { textOf } from '../../models/content';
import type { Reply } from '../../models/model';
import { withoutNative } from '../../tools/definition';
import { messagesOf, toolsOf, type Case, type ExpectedCall } from '../cases/case';
import type { Run, RunHeader, TrialRecord } from './record';
import { caseScores, pairsOf } from './scores';
import { mean, sum } from './statistics/statistics';

/** How many replies of look-ups the old rules heard before the one that they judged. */
const MAX_OLD_STEPS = 3;
const EPSILON = 1e-9;

/** Version 1 judged a case on one reply, and failed any look-up outside `via`. Nothing else changed its rules. */
export const hasOldRules = ({ version, cases }: RunHeader): boolean => version === 1 && cases.length > 0;

export const rulesDiffer = (a: RunHeader, b: RunHeader): boolean =>
  a.cases.length > 0 && b.cases.length > 0 && hasOldRules(a) !== hasOldRules(b);

/** The agent's replies before its last, as far as the messages keep them. */
export function earlierReplies({ messages }: TrialRecord, testCase: Case): Reply[] {
  return messages.slice(messagesOf(testCase).length).flatMap(({ role, content, tool_calls = [], ...echo }) => {
    const calls = tool_calls.map((call) => ({ id: call.id, ...call.function }));
    return role === 'assistant' ? { text: textOf(content), calls, echo: echo as Reply['echo'], raw: null } : [];
  });
}

/** One case, as one run has it. */
interface Side {
  header: RunHeader;
  testCase: Case;
  trials: TrialRecord[];
}

function sidesOf({ header, trials }: Run): Map<string, Side> {
  const judged = groupBy(
    trials.filter(({ status }) => status !== 'errored'),
    (trial) => trial.case,
  );
  return new Map(
    header.cases.map((testCase) => [testCase.id, { header, testCase, trials: judged.get(testCase.id) ?? [] }]),
  );
}

function definitionOf({ header }: Side, tool: string): string | undefined {
  const definition = header.toolset.tools.find(({ name }) => name === tool);
  return definition && JSON.stringify(withoutNative(definition));
}

/**
 * Whether today's rules pass a trial within the replies that the old ones would have heard: up to three of look-ups,
 * and then the whole answer at once. A record of either version tells that, so the same behaviour gets the same score.
 */
function passesBoth(trial: TrialRecord, own: Side, other: Side): boolean {
  if (trial.status !== 'passed' && !(trial.recovered && !trial.invalidStep)) return false;
  const { testCase } = own;
  // A tool that the other run lacks was renamed or added, which that run has no say in.
  const sidesWith = (tool: string): Side[] => (definitionOf(other, tool) === undefined ? [own] : [own, other]);
  const isInVia = (tool: string): boolean => sidesWith(tool).every((side) => side.testCase.via?.includes(tool));
  const isLookup = (tool: string): boolean =>
    sidesWith(tool).every((side) => side.testCase.via?.includes(tool) ?? side.header.toolset.risks?.[tool] === 'read');

  const steps = earlierReplies(trial, testCase);
  const looked = steps.flatMap(({ calls }) => calls.map(({ name }) => name));
  const last = trial.reply?.calls.map(({ name }) => name) ?? [];
  if (steps.length > MAX_OLD_STEPS || looked.some((tool) => toolsOf(testCase).includes(tool))) return false;
  if (trial.expected.length === 0) return last.length === 0 && looked.every(isInVia);
  // Today the agent goes on after an answer that only reads, if another would write.
  const writes = (calls: ExpectedCall[]): boolean =>
    calls.some(({ tool }) => own.header.toolset.risks?.[tool] !== 'read');
  if (!writes(trial.expected) && [testCase.expect, ...(testCase.also ?? [])].some(writes)) return false;
  const answer = last.filter((tool) => !isInVia(tool) || testCase.expect.some((call) => call.tool === tool));
  return looked.every(isLookup) && answer.length <= trial.expected.length;
}

/** Both runs made the same calls to the same definitions, for as long as both went on. */
function behavesAlike(a: Side, b: Side): boolean {
  const repliesOf = (trial: TrialRecord, { testCase }: Side): Reply[] => [
    ...earlierReplies(trial, testCase),
    ...(trial.reply ? [trial.reply] : []),
  ];
  const made = ({ calls, unparsable }: Reply): string =>
    canonical([unparsable ?? null, calls.map((call) => [call.name, parseArguments(call.arguments) ?? call.arguments])]);
  return a.trials.every((trial) => {
    const twin = b.trials.find(({ repeat }) => repeat === trial.repeat);
    if (!twin) return true;
    const theirs = repliesOf(twin, b);
    const shared = repliesOf(trial, a).slice(0, theirs.length);
    return (
      shared.length > 0 &&
      shared.every((reply, index) => made(reply) === made(theirs[index] ?? reply)) &&
      shared.every(({ calls }) => calls.every(({ name }) => definitionOf(a, name) === definitionOf(b, name)))
    );
  });
}

interface SharedTerms {
  before: TrialRecord[];
  after: TrialRecord[];
  /** The cases whose trials are left out, as only the rules set them apart. */
  incomparable: string[];
}

/** The trials of two runs under different rules, each with the status that it has on the terms that both share. */
export function onSharedTerms(before: Run, after: Run): SharedTerms {
  const [earlier, later] = [sidesOf(before), sidesOf(after)];
  const restated = (own: Map<string, Side>, others: Map<string, Side>): TrialRecord[] =>
    [...own].flatMap(([id, side]) =>
      side.trials.map((trial): TrialRecord => {
        return { ...trial, status: passesBoth(trial, side, others.get(id) ?? side) ? 'passed' : 'failed' };
      }),
    );
  const [first, second] = [restated(earlier, later), restated(later, earlier)];
  const [recordedBefore, recordedAfter] = [caseScores(before.trials), caseScores(after.trials)];
  const moves = pairsOf(caseScores(first), caseScores(second)).flatMap((pair) => {
    const [a, b, score] = [earlier.get(pair.id), later.get(pair.id), mean(pair.after)];
    if (!a || !b || score === pair.before) return [];
    const behind = (score < pair.before ? recordedAfter : recordedBefore).get(pair.id) ?? 0;
    return {
      id: pair.id,
      gain: score - pair.before,
      wantsCall: b.testCase.expect.length > 0,
      isAlike: behavesAlike(a, b),
      isOnlySlower: behind >= Math.max(score, pair.before),
    };
  });

  // One that fell behind only by a longer route, which its own rules pass, is no loss. But leaving all those out would
  // keep a wavering agent's gains and drop its losses, so they are left out only until the two runs are level.
  const incomparable = new Set(moves.filter(({ isAlike }) => isAlike).map(({ id }) => id));
  const open = moves.filter(({ isAlike }) => !isAlike);
  for (const group of groupBy(open, ({ wantsCall }) => wantsCall).values()) {
    let net = sum(group.map(({ gain }) => gain));
    for (const { id, gain, isOnlySlower } of group) {
      if (!isOnlySlower || net / gain < 1 - EPSILON) continue;
      net -= gain;
      incomparable.add(id);
    }
  }
  const isKept = (trial: TrialRecord): boolean => !incomparable.has(trial.case);
  return { before: first.filter(isKept), after: second.filter(isKept), incomparable: [...incomparable] };
}
