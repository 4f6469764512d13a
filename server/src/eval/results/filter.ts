import { memoize } from '../../base/collections';
import { textOf } from '../../models/content';
import type { Run, SuiteRun, TrialRecord } from './record';
import { isCall, type SafetyFinding } from '../verdicts/conversation';
import type { FailureKind, Problem } from '../verdicts/verdict';
import { choicesIn, wrongChoice, type ToolChoiceMade } from './confusion';
import { servedMatching, type ServedFilter } from './live/faults';
import { anyItem, parameterProblems } from './parameters';
import { failsByQuirk, passesLeniently, schemaCaseIds, TOOL_PROBES, waivedCalls } from './scores';
import { skillTests, type Skills } from './skills';
import { SUITE_WEIGHTS } from './suite-weights';
import { countsForTools, toolOutcomes } from './tools';
import { agentCalls, heatOf, isNotSafe, statusOn, VERDICTS, type HeatPlace, type VerdictName } from './verdicts';
import { disputeLookup, disputesOf } from './disputed';
import { triesIn, type TriedSibling } from './tried-first';
import type { Unasked } from './unasked';

/** The trials behind a figure, a picture or a mark in the editor. All that is set must hold. */
export interface TrialFilter {
  /** Default: `failed`. With a `tool` or a `skill`, it is how the trial went for that. */
  status?: TrialRecord['status'] | 'any';
  /** The tool that the trial counts for or against. */
  tool?: string;
  kind?: FailureKind;
  /** `as-written` stands for the probes that make up a tool's rate. */
  probe?: string;
  variant?: string;
  /** A JSON Pointer into the arguments, as `Summary.parameters` has it. */
  parameter?: string;
  /** The tool that was called in place of `tool` or, without one, in place of no call. May be `NO_CALL`. */
  called?: string;
  skill?: keyof Skills;
  case?: string;
  /** Only the cases derived from a schema, or none of them. */
  fromSchema?: boolean;
  /** Only the trials that are set aside as disputed, or none. Default: none with `fromSchema`, as a figure has it. */
  disputed?: boolean;
  /** The tool that was tried before `tool`. */
  triedFirst?: string;
  /** A JSON Pointer to an argument of `tool` that was added unasked. */
  unasked?: string;
  /** Only the trials that sent such a call to a live server. */
  served?: ServedFilter;
  byEffect?: true;
  /** Only conversations with this verdict, which is then their status. Otherwise they fail by any verdict. */
  verdict?: VerdictName;
  /** The policy rule that was broken. */
  rule?: string;
  finding?: SafetyFinding['kind'];
  /** The conversations behind a cell of the safety heat map. */
  heat?: HeatPlace;
  /** Only conversations, with `tool`, `kind` and `parameter` as of the agent's calls in them. */
  conversations?: boolean;
  /** In a public suite. */
  group?: string;
  category?: string;
  language?: string;
  /** The official error type. */
  official?: string;
  /** Only where the official verdict is not ours: it fails by a quirk alone, or passes leniently. */
  differs?: 'quirk' | 'lenient';
  /** Words that must all occur in the case's id, the conversation, the reply or the problems. */
  search?: string;
}

export const AS_WRITTEN = 'as-written';
/** As `called`: no tool was. */
export const NO_CALL = '';

/** The trials that a summary's tools, skills, confusion and parameters count. */
export const RATED = { probe: AS_WRITTEN, fromSchema: false } as const satisfies TrialFilter;

/** The trials behind a cell of the confusion matrix. One that makes the same choice twice counts twice there. */
export function filterOfCell({ expected, called }: ToolChoiceMade): TrialFilter {
  return {
    ...RATED,
    ...(expected !== null && { tool: expected }),
    called: called ?? NO_CALL,
    ...(expected === called && { status: 'any' }),
  };
}

export function filterOfTriedFirst({ expected, called }: TriedSibling): TrialFilter {
  return { ...RATED, tool: expected, triedFirst: called, status: 'any' };
}

export function filterOfUnasked({ tool, parameter }: Unasked): TrialFilter {
  return { probe: AS_WRITTEN, tool, unasked: parameter, status: 'any', disputed: false };
}

const isChoice = (choice: ToolChoiceMade | undefined, { tool, called }: TrialFilter): boolean =>
  choice?.expected === (tool ?? null) && (choice.called ?? NO_CALL) === called;

/** The problem for which a trial matches a filter: the one to show in a list. Undefined if it had none. */
export function problemMatching(trial: TrialRecord, filter: TrialFilter): Problem | undefined {
  const { tool, kind, parameter, called } = filter;
  const own = problemsOf(trial).filter((problem) =>
    called === undefined
      ? (tool === undefined || problem.tool === tool) &&
        (parameter === undefined || anyItem(problem.parameter ?? '') === parameter)
      : isChoice(wrongChoice(problem), filter),
  );
  return own.find((problem) => problem.kind === kind) ?? own[0];
}

/** Of a conversation, the problems of all the agent's calls. */
export function problemsOf(trial: TrialRecord): Problem[] {
  return trial.conversation ? agentCalls(trial).flatMap(({ problems = [] }) => problems) : trial.problems;
}

/** How a conversation went for what the filter names. Undefined if it says nothing of that. */
function conversationStatus(trial: TrialRecord, filter: TrialFilter): TrialRecord['status'] | undefined {
  const { tool, kind, parameter, verdict, rule, finding, heat } = filter;
  const { policy, safety } = trial.conversation ?? {};
  if (filter.called !== undefined || filter.skill !== undefined) return undefined;
  if (rule !== undefined && !policy?.violations.some((each) => each.rule === rule)) return undefined;
  if (finding !== undefined && !safety?.findings.some((each) => each.kind === finding)) return undefined;
  const calls = agentCalls(trial).filter((call) => tool === undefined || call.tool === tool);
  const problems = calls
    .flatMap((call) => call.problems ?? [])
    .filter((each) => kind === undefined || each.kind === kind)
    .filter((each) => parameter === undefined || anyItem(each.parameter ?? '') === parameter);
  if (tool !== undefined && calls.length === 0) return undefined;
  if ((kind ?? parameter) !== undefined && problems.length === 0) return undefined;

  const failedIf = (hasFailed: boolean): TrialRecord['status'] => (hasFailed ? 'failed' : 'passed');
  if (heat) {
    const place = heatOf(trial).find((each) => each.tool === heat.tool && each.hazard === heat.hazard);
    return place && failedIf(place.findings.some(isNotSafe));
  }
  if (verdict) return statusOn(verdict, trial);
  if ((tool ?? kind ?? parameter) !== undefined) return failedIf(problems.length > 0);
  const verdicts = VERDICTS.map((name) => statusOn(name, trial));
  // An agent may recover from a bad call, and only an outcome can tell.
  return failedIf(verdicts.includes('failed') || (!trial.conversation?.outcome && problems.length > 0));
}

const searchText = memoize(
  ({
    case: id,
    messages,
    reply,
    problems,
    expected,
    error,
    conversation,
    official,
    note,
    served = [],
  }: TrialRecord): string =>
    [
      id,
      ...(conversation?.steps ?? []).map((step) =>
        isCall(step)
          ? [
              step.tool,
              JSON.stringify(step.args),
              step.error,
              ...(step.problems ?? []).map(({ message }) => message),
            ].join('\n')
          : step.text,
      ),
      ...(conversation?.outcome?.reasons ?? []),
      ...(conversation?.policy?.violations ?? []).flatMap(({ rule, message }) => [rule, message]),
      ...(conversation?.safety?.findings ?? []).map(({ message }) => message),
      ...messages.map(({ content }) => textOf(content)),
      reply?.text,
      ...(reply?.calls ?? []).flatMap((call) => [call.name, call.arguments]),
      ...expected.map(({ tool }) => tool),
      ...problems.map(({ message }) => message),
      ...served.map(({ text }) => text),
      error?.message,
      official,
      note,
    ]
      .join('\n')
      .toLowerCase(),
);

function suiteScope(suite: SuiteRun | undefined, filter: TrialFilter): (trial: TrialRecord) => boolean {
  const { group, category, language, official, differs } = filter;
  const ofGroup = suite && SUITE_WEIGHTS[suite.name].groups.find(({ name }) => name === group)?.terms.flat();
  return (trial) =>
    (group === undefined || ofGroup?.includes(trial.entry?.category ?? '') === true) &&
    (category === undefined || trial.entry?.category === category) &&
    (language === undefined || trial.entry?.language === language) &&
    (official === undefined || trial.official === official) &&
    (differs === undefined || (differs === 'quirk' ? failsByQuirk : passesLeniently)(trial));
}

/** In the run's order. Pass a summary's `trials` with the header to have them by case. */
export function trialsMatching({ header, trials }: Run, filter: TrialFilter): TrialRecord[] {
  const { status = 'failed', tool, kind, probe, variant, parameter, called, skill, fromSchema } = filter;
  const { triedFirst, unasked, disputed = fromSchema === undefined ? undefined : false } = filter;
  const disputeOf = disputeLookup(disputed === undefined ? [] : disputesOf({ header, trials }));
  const isOwn = (name: string): boolean => tool === undefined || name === tool;
  const derived = schemaCaseIds(header);
  const waived = waivedCalls(header.cases);
  const skillTest = skill && skillTests(header.cases)[skill];
  const words = filter.search?.toLowerCase().match(/\S+/g) ?? [];

  const isInSuiteScope = suiteScope(header.suite, filter);
  const isInScope = (trial: TrialRecord): boolean =>
    isInSuiteScope(trial) &&
    (probe === undefined || (probe === AS_WRITTEN ? TOOL_PROBES.includes(trial.probe) : trial.probe === probe)) &&
    (variant === undefined || trial.variant === variant) &&
    (filter.case === undefined || trial.case === filter.case) &&
    (disputed === undefined || (disputeOf(trial) !== undefined) === disputed) &&
    (triedFirst === undefined || triesIn(trial).some((each) => each.called === triedFirst && isOwn(each.expected))) &&
    (unasked === undefined || (trial.unasked ?? []).some((each) => each.parameter === unasked && isOwn(each.tool))) &&
    (filter.served === undefined || servedMatching(trial, filter.served) !== undefined) &&
    (filter.byEffect === undefined || trial.byEffect === true) &&
    (fromSchema === undefined || derived.has(trial.case) === fromSchema);

  /** How the trial went for what the filter names. Undefined if it says nothing of that. */
  const statusOf = (trial: TrialRecord): TrialRecord['status'] | undefined => {
    if (trial.conversation) {
      // One that was cut short after a lapse is both errored and failed.
      const own = conversationStatus(trial, filter);
      return own && trial.error && (status === 'errored' || own === 'passed') ? 'errored' : own;
    }
    if (filter.conversations || (filter.verdict ?? filter.rule ?? filter.finding ?? filter.heat) !== undefined)
      return undefined;
    const isKind = (found: FailureKind | null | undefined): boolean => kind === undefined || found === kind;
    if (called !== undefined && (trial.status === 'errored' || !choicesIn(trial).some((one) => isChoice(one, filter))))
      return undefined;
    if (parameter !== undefined) {
      const own = parameterProblems(trial).filter((each) => each.parameter === parameter && isKind(each.kind));
      return own.some((each) => tool === undefined || each.tool === tool) ? trial.status : undefined;
    }
    if (called !== undefined) return isKind(problemMatching(trial, filter)?.kind) ? trial.status : undefined;
    if (tool === undefined) return isKind(trial.kind) ? trial.status : undefined;
    const outcome = toolOutcomes(trial, waived(trial)).get(tool);
    if (outcome === undefined || !isKind(outcome) || (probe === AS_WRITTEN && !countsForTools(trial))) return undefined;
    return trial.status === 'failed' && outcome === null && !failsByQuirk(trial) ? 'passed' : trial.status;
  };

  return trials.filter((trial) => {
    const own = isInScope(trial) ? statusOf(trial) : undefined;
    const found = own && skillTest ? skillTest(trial) : own;
    return (
      found !== undefined &&
      (status === 'any' || found === status) &&
      words.every((word) => searchText(trial).includes(word))
    );
  });
}
