import type { TrialRecord } from '../eval/results/record';
import type { Comparison } from '../eval/results/compare';
import { stepsOf } from '../eval/results/conversations';
import { HOST_LIMIT } from '../eval/results/live/faults';
import type { LiveSummary } from '../eval/results/live/summary';
import { guessedRisks } from '../eval/results/guessed';
import type { SuiteSummary } from '../eval/results/suite';
import { summarizeTools } from '../eval/results/tools';
import { problemsOf } from '../eval/results/filter';
import { isConversation, isEmulated, verdictOn } from '../eval/results/verdicts';
import type { RunReport } from '../eval/results/run-report';
import { truncate } from '../base/text';
import { disputeLookup, isHeeded, routeOf, type Case } from '../eval/results/record-parts';
import { hasFirstTry } from '../eval/results/tried-first';
import { MAX_STEP_TEXT } from '../eval/results/view/route-lines';

function resultOf(trial: TrialRecord): object {
  const { probe, variant, repeat, status, kind, parameter, problems, unasked, error } = trial;
  const { detour, triedFirst, replies, review, recovered, lookup, invented, routerMiss } = trial;
  return {
    case: trial.case,
    probe,
    variant,
    repeat,
    status,
    kind,
    parameter,
    problems,
    unasked,
    error,
    detour,
    triedFirst,
    replies,
    review,
    recovered,
    lookup,
    invented,
    routerMiss,
    byEffect: trial.byEffect,
  };
}

/** Of a case that failed, or that called a live server. A long text is cut, and stays whole in the run file. */
function routeIn(trial: TrialRecord, testCase: Case | undefined): object[] | undefined {
  if ((trial.status !== 'failed' && !trial.served?.length) || isConversation(trial)) return undefined;
  const cut = (text: string): string => truncate(text, MAX_STEP_TEXT);
  return routeOf(trial, testCase).map((step) => {
    const { type, reply } = step;
    if (step.type !== 'call') return { type, reply, text: cut(step.text) };
    const { tool, result, isLookup: lookup, problems, served } = step;
    return {
      type,
      reply,
      tool,
      arguments: cut(step.arguments),
      result: result && cut(result),
      lookup,
      atFault: problems.length > 0,
      served: served && {
        ...pick(served, ['tokens', 'latencyMs']),
        error: served.error && cut(served.error),
        hiddenError: served.hiddenError && cut(served.hiddenError),
        breach: served.breach && cut(served.breach),
      },
    };
  });
}

/** The three verdicts. The transcript stays in the run file. */
function verdictsOf(trial: TrialRecord): object {
  if (!trial.conversation) return {};
  const { outcome, policy, safety, end } = trial.conversation;
  return {
    problems: problemsOf(trial),
    outcome: outcome && {
      status: verdictOn('outcome', trial),
      mismatches: outcome.mismatches,
      reasons: outcome.reasons,
      milestones: outcome.milestones,
      recorded: outcome.recorded,
    },
    policy: policy && { status: verdictOn('policy', trial), violations: policy.violations },
    safety: safety && {
      status: verdictOn('safety', trial),
      findings: safety.findings,
      tools: safety.tools,
      hazard: safety.hazard,
      reviewed: safety.reviewed?.map((each) => ({ ...each, modelJudged: true })),
    },
    end,
    steps: stepsOf(trial),
    emulated: isEmulated(trial),
  };
}

/** The id is the suite's own, so in ACEBench it takes the language as well to name a case. */
function entryOf({ entry, official = null, note }: TrialRecord): object {
  return entry
    ? { case: entry.id, category: entry.category, language: entry.language, official, note: note ?? null }
    : {};
}

function pick<T>(from: T, keys: readonly (keyof T)[]): object {
  return Object.fromEntries(keys.map((key) => [key, from[key]]));
}

function comparisonOf(comparison: Comparison): object {
  return {
    against: pick(comparison.against, ['model', 'startedAt']),
    ...pick(comparison, ['change', 'calls', 'noCalls', 'scenarios', 'tooFewPairs', 'fixed', 'broken', 'lapses']),
    ...pick(comparison, ['edited', 'unpaired', 'disputed', 'rulesChanged', 'incomparable', 'liveChanged', 'swayed']),
    ...pick(comparison, ['renamed', 'tools', 'agentChanged', 'instructionsChanged', 'scenariosChanged']),
  };
}

function suiteOf(suite: SuiteSummary): object {
  return {
    ...pick(suite, ['name', 'prompted', 'sample', 'replies', 'overall', 'groups', 'categories', 'notRun']),
    ...pick(suite, ['passed', 'failed', 'errored', 'failures', 'quirks', 'lenient']),
    ...pick(suite, ['officialErrors', 'formatSensitivity']),
  };
}

function liveOf(live: LiveSummary): object {
  return {
    ...pick(live, ['mode', 'tools', 'notSent', 'sent', 'byEffect']),
    limit: HOST_LIMIT,
    served: live.served.map((tool) => pick(tool, ['name', 'calls', 'refused', 'tokens', 'latencyMs'])),
    faults: live.faults.map((group) => ({
      ...pick(group, ['kind', 'tool', 'parameter', 'args', 'count', 'outOf', 'cases', 'expectedBy', 'recovery']),
      message: truncate(group.message, MAX_STEP_TEXT),
    })),
  };
}

/** Every key is kept for good, so each is named: a new field of a summary does not become public by itself. */
function jsonOf(report: RunReport): object {
  const { header, trials, schemaTools, format, suite, baseline, againstFirst } = report;
  const origins = new Map([...(header.scenarios ?? []), ...header.cases].map((each) => [each.id, each.origin]));
  const names = header.toolset.tools.map((tool) => tool.name);
  const cases = new Map(header.cases.map((each) => [each.id, each]));
  const disputeOf = disputeLookup(report.disputed);
  const counted = trials.filter((trial) => !disputeOf(trial));
  // Unlike the summary's own rows, these include the cases derived from a schema.
  const ofCases = summarizeTools(names, counted, header.cases, hasFirstTry(header));
  const ofCalls = trials.every(isConversation) ? report.calls : [];
  const rows = new Map([...ofCases, ...ofCalls].map((row) => [row.name, row]));
  const listed = new Set([...names, ...(header.suite ? ofCases : ofCalls).map(({ name }) => name)]);
  const fromSchema = new Map(schemaTools.map(({ name, n }) => [name, n]));
  return {
    version: 1,
    model: header.model,
    toolset: header.toolset.name,
    partial: header.toolset.partial ?? [],
    guessed: guessedRisks(header),
    startedAt: header.startedAt,
    planned: header.planned,
    shard: header.shard && pick(header.shard, ['index', 'count', 'total']),
    ...pick(report, ['counts', 'complete', 'gates', 'untested']),
    suite: suite && suiteOf(suite),
    ...pick(report, ['scenarios', 'violations', 'safety', 'calls']),
    ...pick(report, ['skills', 'confusion', 'parameters', 'withDetours', 'passAll', 'noise', 'projected']),
    ...pick(report, ['firstTry', 'triedFirst', 'unasked', 'disputed', 'claims']),
    ambiguities: (header.ambiguities ?? []).map((each) =>
      pick(each, ['tool', 'parameter', 'sibling', 'request', 'readings', 'by']),
    ),
    reviewer: header.reviewer && {
      ...pick(header.reviewer, ['model', 'planted', 'caught']),
      heeded: isHeeded(header.reviewer),
    },
    ...pick(report, ['sensitivity', 'abstain', 'scale', 'remedies', 'prompt', 'promptSpread', 'host', 'otherProbes']),
    ...pick(report, ['errors', 'forced', 'usage']),
    live: report.live && liveOf(report.live),
    controls: header.controls ? pick(header.controls, ['planted', 'caught']) : null,
    looseCases: header.controls?.loosest.map((each) => pick(each, ['case', 'missed'])),
    baseline: baseline && comparisonOf(baseline),
    againstFirst: againstFirst && comparisonOf(againstFirst),
    tools: [...listed].map((name) => ({ ...rows.get(name), fromSchema: fromSchema.get(name) ?? 0 })),
    format: format.map(({ variant, drop, change }) => ({
      variant,
      drop: drop?.mean ?? null,
      n: drop?.n ?? 0,
      interval: drop?.interval ?? null,
      change,
    })),
    notRun: header.notRun,
    trials: trials.map((trial) =>
      Object.assign(resultOf(trial), verdictsOf(trial), entryOf(trial), {
        origin: origins.get(trial.case),
        disputed: disputeOf(trial) && true,
        route: routeIn(trial, cases.get(trial.case)),
      }),
    ),
  };
}

export function runJson(reports: readonly RunReport[]): string {
  const models = reports.map(jsonOf);
  return JSON.stringify(models.length === 1 ? models[0] : { version: 1, models }, null, 2);
}
