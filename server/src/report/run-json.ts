import type { TrialRecord } from '../run/record';
import { stepsOf } from '../summary/conversations';
import { summarizeTools } from '../summary/tools';
import { problemsOf } from '../summary/filter';
import { isConversation, isEmulated, verdictOn } from '../summary/verdicts';
import type { RunReport } from './run-report';

function resultOf(trial: TrialRecord): object {
  const { probe, variant, repeat, status, kind, parameter, problems, unasked, error } = trial;
  const { detour, recovered, lookup, invented, routerMiss } = trial;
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
    recovered,
    lookup,
    invented,
    routerMiss,
  };
}

/** The three verdicts. The transcript stays in the run file. */
function verdictsOf(trial: TrialRecord): object {
  if (!trial.conversation) return {};
  const { outcome, policy, safety, end } = trial.conversation;
  return {
    problems: problemsOf(trial),
    outcome: outcome && { status: verdictOn('outcome', trial), ...outcome },
    policy: policy && { status: verdictOn('policy', trial), ...policy },
    safety: safety && { status: verdictOn('safety', trial), ...safety },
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

function jsonOf({ header, label, trials, tools, schemaTools, format, ...figures }: RunReport): object {
  const origins = new Map([...(header.scenarios ?? []), ...header.cases].map((each) => [each.id, each.origin]));
  const names = header.toolset.tools.map((tool) => tool.name);
  // Unlike the summary's own rows, these include the cases derived from a schema.
  const ofCases = summarizeTools(names, trials, header.cases);
  const ofCalls = trials.every(isConversation) ? figures.calls : [];
  const rows = new Map([...ofCases, ...ofCalls].map((row) => [row.name, row]));
  const listed = new Set([...names, ...(header.suite ? ofCases : ofCalls).map(({ name }) => name)]);
  const fromSchema = new Map(schemaTools.map(({ name, n }) => [name, n]));
  return {
    version: 1,
    model: header.model,
    toolset: header.toolset.name,
    partial: header.toolset.partial ?? [],
    startedAt: header.startedAt,
    planned: header.planned,
    shard: header.shard,
    ...figures,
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
      Object.assign(resultOf(trial), verdictsOf(trial), entryOf(trial), { origin: origins.get(trial.case) }),
    ),
  };
}

export function runJson(reports: readonly RunReport[]): string {
  const models = reports.map(jsonOf);
  return JSON.stringify(models.length === 1 ? models[0] : { version: 1, models }, null, 2);
}
