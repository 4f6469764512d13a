import { canonical } from '../../base/json';
import { messagesOf, type Case } from '../cases/case';
import type { Run, RunHeader, ScenarioEntry, TrialRecord } from './record';
import { changesOf, couldBeSignificant, fewestPairs, type Change } from './statistics/change';
import { mean, sum } from './statistics/statistics';
import type { ToolDefinition } from '../../tools/definition';
import { disputedCaseIds } from './disputed';
import { lapsesBeyond, type Lapse } from './lapses';
import { liveDiffers, swayedByServer } from './live-apart';
import { asRecordedBy } from './native';
import { hasOldRules, onSharedTerms, rulesDiffer } from './old-rules';
import { orderedTrials } from './order';
import { renamedAgent, renamedCase, type Names } from './rename-cases';
import { namesBetween, renamesIn, type Rename } from './renames';
import { caseScores, isAsWritten, pairsOf, schemaCaseIds, type Scores } from './scores';
import { wantsNoCall } from './suite-weights';
import { canGate, judgedOn } from './verdicts';

/**
 * The cases that expect a call, and those that expect none: a shyer model gains on one what it loses on the other.
 * Scenarios pair by their outcome.
 */
export const CASE_GROUPS = ['calls', 'noCalls', 'scenarios'] as const;
export type CaseGroup = (typeof CASE_GROUPS)[number];

/** Each group has its own change, or null when none of its cases pairs. */
export interface Comparison extends Record<CaseGroup, Change | null> {
  /** The run that was compared with. */
  against: Pick<RunHeader, 'model' | 'route' | 'startedAt'>;
  /** The group's change that decides: a worse one, or else the one with the lower p. Null when no case pairs. */
  change: (Change & { on: CaseGroup }) | null;
  /** Most cases were left out, and no change in the rest could be significant. */
  tooFewPairs: boolean;
  /** Cases that pass most of their repeats now and did not before, and scenarios that are rid of a lapse. */
  fixed: string[];
  /** The reverse, and the scenarios with a new lapse. */
  broken: string[];
  /** No lapse is allowed, so these need no test: one makes the run worse. */
  lapses: Lapse[];
  /** Left out: their conversation differs between the runs, or their right answers do by more than additions. */
  edited: string[];
  /** Left out: judged in one of the runs only. */
  unpaired: string[];
  /** Left out: disputed in either run. */
  disputed: string[];
  /** One run judged its cases by the rules of version 1, so both are scored on the terms that they share. */
  rulesChanged: boolean;
  /** Left out: only the rules set the two runs apart. */
  incomparable: string[];
  /** One run called a real server and the other did not, or they did so in different modes. */
  liveChanged: boolean;
  /** Left out: the server, and so no edit, may be what sets the two runs apart. */
  swayed: string[];
  /** The earlier run's cases are read under these new names. */
  renamed: Rename[];
  /** A renamed tool is neither added nor removed, and is changed only if more than its name is. */
  tools: { changed: string[]; added: string[]; removed: string[] };
  /** The system prompt, the date or the request settings differ. */
  agentChanged: boolean;
  /** The MCP server's instructions differ. */
  instructionsChanged: boolean;
  /** The scenario file, or a file that it names, differs: perhaps in the state, behaviours or policy that all share. */
  scenariosChanged: boolean;
}

/**
 * Pairs the cases as written by their id. When `after` is one of several `candidates` that are each set against
 * `before`, the test allows for that, so that the best of them does not win by luck.
 */
export function compareRuns(before: Run, after: Run, candidates = 1): Comparison {
  const names = namesBetween(before.header, after.header);
  const originals = new Map(before.header.cases.map((each) => [each.id, renamedCase(each, names)]));
  const current = new Map(after.header.cases.map((each) => [each.id, renamedCase(each, new Map())]));
  const { instructions: toldBefore, ...agentBefore } = renamedAgent(before.header.agent, names);
  const { instructions: toldAfter, ...agentAfter } = after.header.agent;
  const oldRules = [before, after].filter(({ header }) => hasOldRules(header)).length;
  const edited = [
    ...[...current.values()].filter((each) => isEdited(originals.get(each.id) ?? each, each, oldRules)),
    ...editedScenarios(before.header, after.header),
  ].map(({ id }) => id);
  const fromSchema = new Set([...schemaCaseIds(before.header), ...schemaCaseIds(after.header)]);
  const leftOut = new Set([...edited, ...fromSchema]);
  const rulesChanged = rulesDiffer(before.header, after.header);
  const marked = rulesChanged ? [...originals.values(), ...current.values()].filter((each) => each.disputed) : [];
  // Apart from `leftOut`, since a scenario may share its id with a disputed case.
  const disputed = new Set(
    [...disputedCaseIds(before), ...disputedCaseIds(after), ...marked.map(({ id }) => id)].filter(
      (id) => !leftOut.has(id),
    ),
  );
  // Apart from `leftOut` too, since a lapse is the agent's whoever answered its calls.
  const swayed = new Set(swayedByServer(before, after).filter((id) => !leftOut.has(id) && !disputed.has(id)));
  // A suite's format sensitivity asks no case as written, so two such runs pair over all its configurations.
  const isVariedOnly = [before, after].every(({ header, trials }) => header.suite && !trials.some(isAsWritten));
  const trialsOf = (run: Run): TrialRecord[] =>
    orderedTrials(run).filter(
      (trial) =>
        (isVariedOnly || isAsWritten(trial)) && ![leftOut, disputed, swayed].some((ids) => ids.has(trial.case)),
    );
  const compared = rulesChanged
    ? onSharedTerms({ ...before, trials: trialsOf(before) }, { ...after, trials: trialsOf(after) })
    : { before: trialsOf(before), after: trialsOf(after), incomparable: [] };
  const { after: trials, incomparable } = compared;
  const earlier = caseScores(compared.before);
  const earned = caseScores(
    trials,
    (trial) =>
      trial.status === 'passed' && !restsOnAdditions(trial, originals.get(trial.case), current.get(trial.case)),
  );
  // A pass that rests on an added answer can keep a case's score, and cannot raise it.
  const later: Scores = new Map(
    [...caseScores(trials)].map(([id, score]) => [
      id,
      Math.max(earned.get(id) ?? 0, Math.min(score, earlier.get(id) ?? 0)),
    ]),
  );
  const outcomesOf = (run: Run): Scores =>
    caseScores(
      judgedOn('outcome', orderedTrials(run)).filter(
        (each) =>
          !leftOut.has(each.case) &&
          !swayed.has(each.case) &&
          canGate('outcome', each, after.header.settings.thresholds),
      ),
    );
  const [playedEarlier, playedLater] = [outcomesOf(before), outcomesOf(after)];
  const [ofCases, ofScenarios] = [pairsOf(earlier, later), pairsOf(playedEarlier, playedLater)];
  const pairs = [...ofCases, ...ofScenarios];
  const cameTo = (passing: boolean): string[] =>
    pairs.filter((pair) => pair.before > 0.5 !== passing && mean(pair.after) > 0.5 === passing).map(({ id }) => id);
  const unpaired = [...inOneOnly(earlier, later), ...inOneOnly(playedEarlier, playedLater)];

  const withoutCall = new Set([
    ...after.header.cases.filter(({ expect }) => expect.length === 0).map(({ id }) => id),
    ...trials.filter(({ entry }) => entry && wantsNoCall(entry.category)).map((trial) => trial.case),
  ]);
  const expectsNone = ({ id }: { id: string }): boolean => withoutCall.has(id);
  const changes = changesOf(
    [ofCases.filter((pair) => !expectsNone(pair)), ofCases.filter(expectsNone), ofScenarios],
    candidates,
  );
  const [calls = null, noCalls = null, scenarios = null] = changes;
  const tested = CASE_GROUPS.flatMap((on, index) => (changes[index] ? { ...changes[index], on } : []));
  const [change = null] = tested.toSorted(
    (a, b) => Number(b.outcome === 'worse') - Number(a.outcome === 'worse') || a.p - b.p,
  );
  const isPaired = ({ id }: Lapse): boolean => !leftOut.has(id);
  const idsOf = (ids: string[], some: Lapse[]): string[] => [
    ...new Set([...ids, ...some.filter(isPaired).map(({ id }) => id)]),
  ];
  const lapses = lapsesBeyond(before, after).filter(isPaired);
  const broken = idsOf(cameTo(false), lapses);
  const lost = edited.filter((id) => !fromSchema.has(id)).length + unpaired.length + disputed.size + swayed.size;
  return {
    against: { model: before.header.model, route: before.header.route, startedAt: before.header.startedAt },
    change,
    calls,
    noCalls,
    scenarios,
    tooFewPairs: lost > pairs.length && !tested.some(({ n }) => n >= pairsNeeded(tested, candidates)),
    fixed: idsOf(cameTo(true), lapsesBeyond(after, before)).filter((id) => !broken.includes(id)),
    broken,
    lapses,
    edited,
    unpaired,
    disputed: [...disputed],
    rulesChanged,
    incomparable,
    liveChanged: liveDiffers(before.header, after.header),
    swayed: [...swayed],
    renamed: renamesIn(names),
    tools: toolDifferences(underNewNames(toolsBeside(before, after), names), toolsBeside(after, before)),
    agentChanged: canonical(agentBefore) !== canonical(agentAfter),
    instructionsChanged: toldBefore !== toldAfter,
    scenariosChanged:
      ofScenarios.length > 0 && before.header.scenarioFile?.digest !== after.header.scenarioFile?.digest,
  };
}

/** What a comparison comes to. Undefined where too few cases pair to tell. */
export function outcomeOf({ change, tooFewPairs, lapses }: Comparison): Change['outcome'] | undefined {
  if (lapses.length > 0) return 'worse';
  return tooFewPairs ? undefined : change?.outcome;
}

/** Where no outcome of a comparison of two runs could be significant: how many pairs it has, and how many it takes. */
export function shortfallOf(comparison: Comparison): { pairs: number; needed: number; groups: number } | undefined {
  const tested = CASE_GROUPS.flatMap((group) => comparison[group] ?? []);
  const sizes = tested.map(({ n }) => n);
  const needed = pairsNeeded(tested, 1);
  return sizes.length > 0 && Math.max(...sizes) < needed
    ? { pairs: sum(sizes), needed, groups: sizes.length }
    : undefined;
}

/** In one group, for it to be significant. Groups that never could be are not corrected for. */
function pairsNeeded(groups: readonly Change[], candidates: number): number {
  return fewestPairs(Math.max(1, groups.filter(({ n }) => couldBeSignificant(n, 1)).length) * candidates);
}

function toolsBeside(run: Run, other: Run): ToolDefinition[] {
  return run.header.toolset.tools.map((tool) => asRecordedBy(other.header, tool));
}

function underNewNames(tools: readonly ToolDefinition[], names: Names): ToolDefinition[] {
  return tools.map((tool) => ({ ...tool, name: names.get(tool.name)?.to ?? tool.name }));
}

function inOneOnly(earlier: Scores, later: Scores): string[] {
  return [...later.keys(), ...earlier.keys()].filter((id) => earlier.has(id) !== later.has(id));
}

function toolDifferences(before: readonly ToolDefinition[], after: readonly ToolDefinition[]): Comparison['tools'] {
  // The order of a definition's keys reaches the model, so here it counts.
  const texts = (tools: readonly ToolDefinition[]): Map<string, string> =>
    new Map(tools.map((each) => [each.name, JSON.stringify(each)]));
  const [earlier, later] = [texts(before), texts(after)];
  return {
    changed: [...later.keys()].filter((name) => earlier.has(name) && earlier.get(name) !== later.get(name)),
    added: [...later.keys()].filter((name) => !earlier.has(name)),
    removed: [...earlier.keys()].filter((name) => !later.has(name)),
  };
}

const answersOf = ({ expect, also = [] }: Case): string[] => [expect, ...also].map(canonical);

/**
 * Accepting a drafted case, disputing one, or adding to its `also` or `via` leaves it the same case. `oldRules` counts
 * the runs that were judged by those, under which no `via` allowed no look-up, and `because` none either.
 */
function isEdited(before: Case, after: Case, oldRules: number): boolean {
  const asked = (each: Case): string => {
    const { expect, results = {}, answers = [], before: first = [], confirm = false, via, because } = each;
    const lookups = oldRules === 0 && [via === undefined, because === 'irrelevant' || because === 'answered'];
    return canonical([messagesOf(each), expect, results, answers, first.toSorted(), confirm, lookups]);
  };
  const drops = (old: string[] = [], now: string[] = []): boolean => old.some((each) => !now.includes(each));
  return asked(before) !== asked(after) || drops(answersOf(before), answersOf(after)) || drops(before.via, after.via);
}

function editedScenarios(before: RunHeader, { scenarios = [] }: RunHeader): ScenarioEntry[] {
  const earlier = new Map(before.scenarios?.map(({ id, digest }) => [id, digest]));
  return scenarios.filter(({ id, digest }) => digest !== undefined && digest !== (earlier.get(id) ?? digest));
}

/** Whether a trial met an answer, or took a step, that its case accepts only since it was widened. */
function restsOnAdditions({ expected, detour = [], reply }: TrialRecord, before?: Case, after?: Case): boolean {
  if (!before || !after) return false;
  const isAdded = (item: string, old: string[] = [], now: string[] = []): boolean =>
    now.includes(item) && !old.includes(item);
  const called = [...detour, ...(reply?.calls ?? []).map(({ name }) => name)];
  return (
    isAdded(canonical(expected), answersOf(before), answersOf(after)) ||
    called.some((name) => isAdded(name, before.via, after.via))
  );
}
