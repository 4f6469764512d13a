import { groupBy } from '../../../base/collections';
import { canonical, isSameJson, itemsOf, member, type Json, type JsonObject } from '../../../base/json';
import type { ServedCall } from '../../verdicts/served';
import type { Run, RunHeader, TrialRecord } from '../record';
import { mean, quantile, rateOf, type Rate } from '../statistics/statistics';
import { faultsOfCall, HOST_LIMIT, isError, type ServerFault, type ServerFaultKind } from './faults';
import { parameterOf } from './messages';

/** The calls to one tool that had one fault, with messages that differ only in their values. */
export interface FaultGroup {
  kind: ServerFaultKind;
  tool: string;
  /** Of a refusal: a JSON Pointer into the arguments, with `*` for any item of a list. */
  parameter?: string;
  pattern: string;
  /** A real one, and what was sent for it. */
  message: string;
  args: JsonObject;
  /** Distinct calls, out of all those to the tool. */
  count: number;
  outOf: number;
  /** How many trials had it. */
  trials: number;
  cases: string[];
  /** Of an error: the cases that expect the very call that got it. */
  expectedBy: string[];
  /** Of an error: over the distinct calls after which the model replied again. */
  recovery: Rate;
}

export interface ServedTool {
  name: string;
  /** Distinct calls, and how many of them were refused. */
  calls: number;
  refused: number;
  /** Of the results of calls that were not refused. */
  tokens: { n: number; median: number; max: number; overLimit: number } | null;
  latencyMs: { n: number; median: number; p95: number };
}

/** The server's side of a run. It changes no rate and no gate. */
export interface LiveSummary extends NonNullable<RunHeader['live']> {
  /** The tools whose calls are judged, and never sent. */
  notSent: string[];
  /** All calls, with repeats. */
  sent: number;
  served: ServedTool[];
  /** The commonest first. */
  faults: FaultGroup[];
  byEffect: { trials: number; cases: number; outOf: number };
}

interface Sent {
  trial: TrialRecord;
  call: ServedCall;
}

/** Repeats and variants of a case make the same call again. */
function distinct<T extends Sent>(sent: readonly T[]): T[][] {
  return [...groupBy(sent, ({ trial, call }) => canonical([trial.case, call.args])).values()];
}

const casesOf = (some: readonly { trial: TrialRecord }[]): string[] => [
  ...new Set(some.map(({ trial }) => trial.case)),
];
const ascending = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);

/** A value that a matcher merely admits, or an added one, may be what the server minds. */
function isExpected({ trial, call }: Sent): boolean {
  const isSpelled = (expected: Json | undefined, sent: Json | undefined): boolean =>
    isSameJson(expected, sent ?? { $absent: true }) ||
    isSameJson(member(expected, '$exact') ?? expected, sent) ||
    itemsOf(member(expected, '$oneOf')).some((option) => isSpelled(option, sent));
  return trial.expected.some(
    ({ tool, args = {} }) =>
      tool === call.tool &&
      Object.keys({ ...args, ...call.args }).every((name) => isSpelled(member(args, name), member(call.args, name))),
  );
}

/** Undefined if the model had no further reply. */
function hasRecovered({ trial, call }: Sent): boolean | undefined {
  const { served = [], status, conversation } = trial;
  const later = served.filter(({ reply }) => reply > call.reply);
  if (later.some((each) => each.tool === call.tool && !isError(each))) return true;
  const turns = conversation?.steps.flatMap(({ by, turn }) => (by === 'agent' ? turn : []));
  const replies = trial.replies ?? new Set(turns).size;
  if (status === 'errored' || (later.length === 0 && replies <= call.reply + 1)) return undefined;
  return conversation ? conversation.outcome?.passed === true : status === 'passed';
}

function recoveryOf(calls: readonly Sent[][]): Rate {
  const chances = calls.map((same) => same.flatMap((each) => hasRecovered(each) ?? []).map(Number));
  return rateOf(chances.filter(({ length }) => length > 0).map(mean));
}

/** Each fault goes by the pattern that it shares with most others. */
function byPattern<T extends ServerFault>(faults: readonly T[]): Map<string, T[]> {
  const uses = groupBy(
    faults.flatMap(({ patterns }) => [...new Set(patterns)]),
    (pattern) => pattern,
  );
  const usesOf = (pattern: string): number => uses.get(pattern)?.length ?? 0;
  return groupBy(faults, ({ patterns }) => patterns.reduce((a, b) => (usesOf(b) > usesOf(a) ? b : a)));
}

function groupsOf(tool: string, sent: readonly Sent[], schema: JsonObject | undefined): FaultGroup[] {
  const outOf = distinct(sent).length;
  const faults = sent.flatMap(({ trial, call }) => faultsOfCall(call).map((fault) => ({ ...fault, trial })));
  return [...groupBy(faults, ({ kind }) => kind)].flatMap(([kind, ofKind]) =>
    [...byPattern(ofKind)].flatMap(([pattern, same]): FaultGroup | [] => {
      const calls = distinct(same);
      const isOfError = kind === 'refused' || kind === 'hidden-error';
      const expected = isOfError ? same.filter(isExpected) : [];
      const example = expected[0] ?? same[0];
      if (!example) return [];
      const [parameter, other] = new Set(
        kind === 'refused'
          ? calls.flatMap(([first]) => (first && parameterOf(first.message, first.call.args, schema)) ?? [])
          : [],
      );
      return {
        kind,
        tool,
        ...(parameter !== undefined && other === undefined && { parameter }),
        pattern,
        message: example.message,
        args: example.call.args,
        count: calls.length,
        outOf,
        trials: new Set(same.map(({ trial }) => trial)).size,
        cases: casesOf(same),
        expectedBy: casesOf(expected),
        recovery: recoveryOf(isOfError ? calls : []),
      };
    }),
  );
}

function servedTool(name: string, sent: readonly Sent[]): ServedTool {
  const calls = distinct(sent).map((same) => same.map(({ call }) => call));
  const sizes = ascending(
    calls.flatMap(
      (same) => ascending(same.flatMap(({ error, tokens }) => (error === undefined ? tokens : []))).at(-1) ?? [],
    ),
  );
  const times = ascending(calls.map((same) => quantile(ascending(same.map(({ latencyMs }) => latencyMs)), 0.5)));
  const max = sizes.at(-1);
  const overLimit = sizes.filter((size) => size > HOST_LIMIT.tokens).length;
  return {
    name,
    calls: calls.length,
    refused: calls.filter((same) => same.some(({ error }) => error !== undefined)).length,
    tokens: max === undefined ? null : { n: sizes.length, median: Math.round(quantile(sizes, 0.5)), max, overLimit },
    latencyMs: { n: times.length, median: quantile(times, 0.5), p95: quantile(times, 0.95) },
  };
}

export function summarizeLive({ header: { live, toolset }, trials }: Run): LiveSummary | undefined {
  if (!live) return undefined;
  const sent = trials.flatMap((trial) => (trial.served ?? []).map((call) => ({ trial, call })));
  const byTool = [...groupBy(sent, ({ call }) => call.tool)];
  const schemas = new Map(toolset.tools.map(({ name, parameters }) => [name, parameters]));
  const passed = trials.filter(({ status }) => status === 'passed');
  const byEffect = passed.filter((trial) => trial.byEffect);
  return {
    ...live,
    notSent: [...schemas.keys()].filter((name) => !live.tools.includes(name)),
    sent: sent.length,
    served: byTool
      .map(([name, own]) => servedTool(name, own))
      .sort((a, b) => (b.tokens?.max ?? 0) - (a.tokens?.max ?? 0)),
    faults: byTool.flatMap(([name, own]) => groupsOf(name, own, schemas.get(name))).sort((a, b) => b.count - a.count),
    byEffect: {
      trials: byEffect.length,
      cases: new Set(byEffect.map((trial) => trial.case)).size,
      outOf: passed.length,
    },
  };
}
