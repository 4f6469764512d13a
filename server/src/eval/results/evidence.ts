import { groupBy } from '../../base/collections';
import type { Run, TrialRecord } from './record';
import { changeOf } from './statistics/change';
import { mean, rateOf } from './statistics/statistics';
import type { FailureKind } from '../verdicts/verdict';
import { choicesIn } from './confusion';
import { NULL_ADVICE, wordsForFailures, wordsForFormat, type Words } from './evidence-words';
import { AS_WRITTEN, type TrialFilter } from './filter';
import type { ServerFaultKind } from './live/faults';
import { isNullForOptional } from './null-for-optional';
import { parameterProblems } from './parameters';
import { caseScores, isAsWritten, pairsOf, schemaCaseIds, TOOL_PROBES, waivedCalls } from './scores';
import { countsForTools, toolOutcomes } from './tools';
import { caseFaultOf, type TrialFault } from './blame';
import { withoutDisputed } from './disputed';

const STRENGTHS = ['strong', 'some', 'slight'] as const;
/** A share of cases that most authors would act on. */
const NOTABLE_SHARE = 0.1;

/** One thing that a run shows to go wrong. */
export interface Evidence extends Words {
  /** The tool that it counts against. Absent where no one tool accounts for it. */
  tool?: string;
  /** A JSON Pointer into the arguments, with `*` for any item of a list. */
  parameter?: string;
  /** The tool that was called in place of `tool`. */
  called?: string;
  /** What the server's messages have in common. */
  pattern?: string;
  kind: FailureKind | ServerFaultKind | 'format' | 'ambiguity' | 'tried-first' | 'unasked';
  /** The likelier cause, where that is no definition. Then no line is marked. */
  blames?: 'case';
  /** Null was sent for an optional parameter, and the cure is to admit it. */
  wantsNull?: true;
  /** The trials that `filter` finds, out of those in which it could have happened. */
  count: number;
  outOf: number;
  strength: (typeof STRENGTHS)[number];
  /** How many cases it costs, at the cautious end of its interval. */
  weight: number;
  /** The ids of the cases that failed so. */
  cases: string[];
  /** The probes under which they did. */
  probes: string[];
  /** Most of them were drafted, and nobody had accepted them. */
  onDrafts: boolean;
  filter: TrialFilter;
}

type Measured = Omit<Evidence, 'cases' | 'probes' | 'onDrafts'> & { trials: TrialRecord[] };

/** What a run shows to go wrong, with what is best fixed first at the top. */
export function evidenceOf(run: Run): Evidence[] {
  const { cases, suite } = run.header;
  // A public suite's definitions are not the user's to fix.
  if (suite) return [];
  const fromSchema = schemaCaseIds(run.header);
  const drafts = new Set(cases.filter(({ origin }) => origin === 'drafted').map(({ id }) => id));
  const judged = withoutDisputed(run).trials.filter(({ status }) => status !== 'errored');
  const natural = judged.filter((trial) => !fromSchema.has(trial.case));
  const derived = judged.filter((trial) => fromSchema.has(trial.case));
  const asked = new Set<string | undefined>(natural.flatMap(({ expected }) => expected.map(({ tool }) => tool)));
  return [
    ...failuresIn(run, natural, false),
    // Cases that spell out their call speak only for a tool that has no others.
    ...failuresIn(run, derived, true).filter(({ tool }) => !asked.has(tool)),
    ...formatDrops(natural),
  ]
    .map(({ trials, ...rest }) => {
      const ids = [...new Set(trials.map((trial) => trial.case))];
      const probes = [...new Set(trials.map((trial) => trial.probe))];
      return { ...rest, cases: ids, probes, onDrafts: ids.filter((id) => drafts.has(id)).length * 2 > ids.length };
    })
    .sort((a, b) => byUrgency(a, b) || (evidenceKey(a) < evidenceKey(b) ? -1 : 1));
}

export function byUrgency(a: Evidence, b: Evidence): number {
  return STRENGTHS.indexOf(a.strength) - STRENGTHS.indexOf(b.strength) || b.weight - a.weight;
}

export function evidenceKey(of: Pick<Evidence, 'tool' | 'kind' | 'parameter' | 'called' | 'pattern'>): string {
  return JSON.stringify([of.tool, of.kind, of.parameter, of.called, of.pattern]);
}

/** Each confusion, each parameter's first problem, and each tool's first problem if it is neither. */
function faultsOf(trial: TrialRecord): TrialFault[] {
  const own = trial.problems.flatMap(({ tool, ...rest }) => (tool === null ? [] : { ...rest, tool }));
  const firsts = [...groupBy(own, ({ tool }) => tool).values()].flatMap(([first]) => first ?? []);
  const faults = [
    ...own.filter(({ called }) => called !== undefined),
    ...parameterProblems(trial),
    ...firsts.flatMap(({ parameter, ...rest }) => (rest.called === undefined && !parameter ? rest : [])),
  ];
  return [...new Map(faults.map((fault) => [evidenceKey(fault), { ...fault, trial }])).values()];
}

function byTool(trials: readonly TrialRecord[], toolsOf: (trial: TrialRecord) => string[]): Map<string, TrialRecord[]> {
  const entries = trials.flatMap((trial) => [...new Set(toolsOf(trial))].map((tool) => ({ tool, trial })));
  return new Map([...groupBy(entries, ({ tool }) => tool)].map(([tool, own]) => [tool, own.map(({ trial }) => trial)]));
}

function failuresIn({ header }: Run, judged: readonly TrialRecord[], fromSchema: boolean): Measured[] {
  const written = judged.filter(({ probe }) => TOOL_PROBES.includes(probe));
  const waived = waivedCalls(header.cases);
  const requests = byTool(written, (trial) => [...trial.expected, ...waived(trial)].map(({ tool }) => tool));
  const calls = byTool(written, (trial) =>
    choicesIn(trial).flatMap(({ expected, called }) => (called !== null && expected === called ? called : [])),
  );
  const abstentions = written.filter((trial) => trial.expected.length + waived(trial).length === 0);
  const chancesOf = ({ tool, kind, called }: TrialFault): TrialRecord[] => {
    if (kind === 'unwanted-call') {
      const index = header.toolset.tools.findIndex(({ name }) => name === tool);
      const offers = header.offers.map((offer) => offer.includes(index));
      return abstentions.filter(({ offer }) => offers[offer]);
    }
    return (called !== undefined || kind === 'no-call' || kind === 'wrong-count' ? requests : calls).get(tool) ?? [];
  };

  const all = written.filter(countsForTools).flatMap(faultsOf);
  return [...groupBy(all, evidenceKey).values()].flatMap((faults): Measured | [] => {
    const [first] = faults;
    if (!first) return [];
    const caseFault = caseFaultOf(faults, header);
    const { tool, kind, parameter, called } = first;
    const failed = new Set(faults.map(({ trial }) => trial));
    // A surplus call may come in a request for any tool.
    const chances = [...new Set([...chancesOf(first), ...failed])];
    const shares = [...caseScores(chances, (trial) => failed.has(trial)).values()];
    const where = { tool, kind, ...(parameter && { parameter }), ...(called !== undefined && { called }) };
    return {
      ...where,
      count: failed.size,
      outOf: chances.length,
      ...weigh(shares),
      ...wordsForFailures(first, faults, chances.length, caseFault),
      ...(isNullForOptional(faults, header) && { advice: NULL_ADVICE, wantsNull: true }),
      ...(caseFault && { blames: 'case' }),
      filter: { ...where, probe: AS_WRITTEN, fromSchema },
      trials: [...failed],
    };
  });
}

/** `shares` has, for each case, the share of its trials that went wrong: repeats make nothing surer. */
export function weigh(shares: readonly number[]): Pick<Evidence, 'strength' | 'weight'> {
  const [low = 0] = rateOf(shares).interval ?? [];
  const recurs = shares.filter((share) => share > 0).length > 1;
  const weight = low * shares.length;
  if (recurs && low >= NOTABLE_SHARE) return { strength: 'strong', weight };
  return { strength: recurs || mean(shares) > NOTABLE_SHARE ? 'some' : 'slight', weight };
}

/** The significant drops under format changes: each tool's or, failing any, the whole toolset's. */
function formatDrops(judged: readonly TrialRecord[]): Measured[] {
  const compared = judged.filter((trial) => trial.probe === 'format' || isAsWritten(trial));
  const tools = byTool(compared, (trial) => [...toolOutcomes(trial, []).keys()]);
  const own = [...tools].flatMap(([tool, trials]) => formatDrop(trials, tools.size, tool));
  return own.length > 0 ? own : formatDrop(compared, 1);
}

function formatDrop(trials: readonly TrialRecord[], among: number, tool?: string): Measured[] {
  const passes = (trial: TrialRecord): boolean =>
    tool === undefined ? trial.status === 'passed' : toolOutcomes(trial, []).get(tool) === null;
  const changed = trials.filter(({ probe }) => probe === 'format');
  const variants = [...groupBy(changed, ({ variant }) => variant).values()].map((own) => caseScores(own, passes));
  const pairs = pairsOf(caseScores(trials.filter(isAsWritten), passes), ...variants);
  // The test is costly, and only a fall is of interest.
  const falls = mean(pairs.map(({ before, after }) => mean(after) - before)) < 0;
  const change = falls ? changeOf(pairs, among) : null;
  if (change?.outcome !== 'worse') return [];
  const failed = changed.filter((trial) => !passes(trial));
  const where = tool === undefined ? {} : { tool };
  const low = Math.max(0, -change.interval[1]);
  return [
    {
      ...where,
      kind: 'format',
      count: failed.length,
      outOf: changed.length,
      strength: low >= NOTABLE_SHARE ? 'strong' : 'some',
      weight: low * change.n,
      ...wordsForFormat(change, tool),
      filter: { ...where, probe: 'format', fromSchema: false },
      trials: failed,
    },
  ];
}
