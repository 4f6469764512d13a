import { unlessThrown } from '../../../server/src/base/errors';
import { parseArguments } from '../../../server/src/base/arguments';
import { cheapestPairs } from '../../../server/src/base/assignment';
import {
  entriesOf,
  fromPointer,
  isObject,
  member,
  startsWith,
  type Json,
  type Path,
} from '../../../server/src/base/json';
import { TooSlow } from '../../../server/src/base/time-limit';
import type { Case, ExpectedCall } from '../../../server/src/eval/cases/case';
import { isMatcher, mismatches, routeOf } from '../../../server/src/protocol';
import type { TrialRecord } from '../../../server/src/eval/results/record';
import type { Problem, RouteCall, RouteStep } from '../../../server/src/eval/results/record-parts';

const NO_CALL = '(no call)';
/** Stands where the schema refuses what was sent, and the case names no one value. */
const VALID = '<a valid value>';

interface Fault {
  path: Path;
  kind: Problem['kind'];
}

/**
 * Two texts that differ only where a route is wrong. The expected one is the route itself, mended: a look-up, a
 * matcher that was met, a valid argument that the case does not list, and the order of keys and of calls are no
 * differences.
 */
export function callDiff(trial: TrialRecord, testCase?: Case): { expected: string; actual: string } {
  const { expected, reply } = trial;
  const steps = routeOf(trial, testCase);
  const calls = steps.filter((step) => step.type === 'call');
  const answers = calls.filter(({ isLookup }) => !isLookup);
  const pairs = cheapestPairs(expected.map((wanted) => answers.map((call) => distance(wanted, call))));
  const hasSkipped = ({ problems }: RouteCall): boolean => problems.some(({ kind }) => kind === 'skipped-step');
  const mendedCalls = calls.flatMap((call) => {
    const wanted = expected[pairs.find(([, column]) => answers[column] === call)?.[0] ?? -1];
    const skipped = testCase && call === calls.find(hasSkipped) ? skippedBefore(call, steps, testCase) : [];
    if (wanted) return [...skipped, mendedCall(wanted, call)];
    return call.problems.length === 0 ? shownAsSent(call) : skipped;
  });
  const missed = expected.filter((_, index) => !pairs.some(([row]) => row === index));
  return {
    expected: textOf([...mendedCalls, ...missed.map(({ tool, args = {} }) => shown(tool, mended(args, {}, [], [])))]),
    actual: textOf([
      ...calls.map(shownAsSent),
      ...(reply?.unparsable === undefined ? [] : ['(a call that could not be read)']),
    ]),
  };
}

function skippedBefore({ reply }: RouteCall, steps: readonly RouteStep[], { before = [], confirm }: Case): string[] {
  const earlier = steps.filter((step) => step.reply < reply);
  const unread = before.filter((tool) => !earlier.some((step) => step.type === 'call' && step.tool === tool));
  const isUnasked = confirm === true && !earlier.some(({ type }) => type === 'answer');
  return [...unread.map((tool) => `${tool}(…)`), ...(isUnasked ? ['(a question, and the answer to it)'] : [])];
}

/** Pairs calls as the verdict did: it names the tool that each faulty call counts against, and those that are surplus. */
function distance({ tool, args = {} }: ExpectedCall, call: RouteCall): number {
  const { problems } = call;
  if (problems.some(({ kind }) => kind === 'wrong-count')) return 1e9;
  if ((problems[0]?.tool ?? call.tool) !== tool) return 1e6;
  const wrong = countMismatches(args, parseArguments(call.arguments));
  return problems.length === 0 && wrong > 0 ? 1e3 : wrong;
}

/** The arguments of a call to the wrong tool were never judged, so a pattern may run away on them only here. */
function countMismatches(expected: Json, actual: Json | undefined): number {
  return unlessThrown(TooSlow, () => mismatches(expected, actual).length) ?? 1;
}

function mendedCall({ tool, args = {} }: ExpectedCall, call: RouteCall): string {
  const faults = call.problems.flatMap(({ kind, parameter, expected }): Fault[] => {
    if (parameter === undefined) return [];
    const path = fromPointer(parameter);
    if (kind !== 'wrong-value') return [{ kind, path }];
    // An argument that `free` bars must go, like one that is no parameter.
    return member(expected, '$absent') ? [{ kind: 'unknown-parameter', path }] : [];
  });
  return shown(tool, mended(args, parseArguments(call.arguments) ?? {}, [], faults));
}

/** What should have been sent at `path`, as near to `actual` as can be. Undefined where nothing should. */
function mended(expected: Json | undefined, actual: Json | undefined, path: Path, all: Fault[]): Json | undefined {
  const faults = all.filter((fault) => startsWith(fault.path, path));
  const here = faults.find((fault) => fault.path.length === path.length);
  const isMet = expected === undefined || countMismatches(expected, actual) === 0;
  if (isMet && faults.length === 0) return actual;
  if (isMet && here) return here.kind === 'unknown-parameter' ? undefined : VALID;
  if (!isMet && isMatcher(expected)) return member(expected, '$absent') ? undefined : expected;

  const guide = isMet ? undefined : expected;
  const inner = (key: string | number): Json | undefined =>
    mended(member(guide, key), member(actual, key), [...path, key], faults);
  const shape = isMet ? actual : expected;
  if (Array.isArray(shape)) return shape.map((_, index) => inner(index) ?? null);
  if (!isObject(shape)) return shape;
  const keys = [...entriesOf(actual), ...entriesOf(guide)].map(([key]) => key);
  const missing = isObject(actual) ? faults.flatMap((fault) => fault.path[path.length] ?? []) : [];
  return Object.fromEntries([...new Set([...keys, ...missing])].map((key) => [key, inner(key)]));
}

function shownAsSent(call: RouteCall): string {
  const sent = parseArguments(call.arguments);
  return sent ? shown(call.tool, sent) : `${call.tool}(${call.arguments})`;
}

/** A line for each argument, and no commas: one would make the line before an added argument differ too. */
function shown(tool: string, args: Json | undefined): string {
  return `${tool}({\n${JSON.stringify(args ?? {}, null, 2)
    .split('\n')
    .slice(1, -1)
    .map((line) => `${line.replace(/,$/, '')}\n`)
    .join('')}})`;
}

function textOf(calls: string[]): string {
  return calls.join('\n') || NO_CALL;
}
