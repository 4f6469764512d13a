import { cheapestPairs } from '../../base/assignment';
import { memoize } from '../../base/collections';
import { toPointer } from '../../base/json';
import { code, plural } from '../../base/text';
import type { ExpectedCall } from '../cases/case';
import type { Reply, ToolCall } from '../../models/model';
import type { ToolDefinition } from '../../tools/definition';
import { argumentFacets, declares } from '../../base/schema/schema';
import { additionsTo } from './added';
import { argumentProblems, argumentsOf } from './arguments';
import { byPrecedence, FAILURE_KINDS, type Problem, type Verdict } from './verdict';

export type ReplyCalls = Pick<Reply, 'calls' | 'unparsable'>;
/** A call, with the expected reads to which a live server gave the same result. It meets those. */
export type JudgedCall = ToolCall & { sameAs?: readonly ExpectedCall[] };
type Offered = ReadonlyMap<string, ToolDefinition>;

const byName = memoize((tools: readonly ToolDefinition[]): Offered => new Map(tools.map((tool) => [tool.name, tool])));

/** Judges a reply against each right answer, and gives the verdict of the one that it meets or comes closest to. */
export function judge(
  reply: ReplyCalls,
  answers: readonly [ExpectedCall[], ...ExpectedCall[][]],
  tools: readonly ToolDefinition[],
): Verdict {
  return answers
    .map((expected) => judgeAgainst(reply, expected, tools))
    .reduce((best, next) => (byCloseness(next, best) > 0 ? next : best));
}

/** Positive if `a` came closer to its answer than `b`. */
export function byCloseness(a: Pick<Verdict, 'kind' | 'problems'>, b: typeof a): number {
  const progress = ({ kind }: typeof a): number => (kind ? FAILURE_KINDS.indexOf(kind) : FAILURE_KINDS.length);
  return progress(a) - progress(b) || b.problems.length - a.problems.length;
}

/** Pairs expected calls (rows) with calls (columns), as well as can be done. */
export function pairCalls(
  expected: readonly ExpectedCall[],
  calls: readonly ToolCall[],
  tools: readonly ToolDefinition[],
): { row: number; column: number; problems: Problem[] }[] {
  const grid = expected.map((wanted) => calls.map((call) => problemsAgainst(wanted, call, tools)));
  return cheapestPairs(grid.map((row) => row.map(pairCost))).map(([row, column]) => ({
    row,
    column,
    problems: grid[row]?.[column] ?? [],
  }));
}

function judgeAgainst(reply: ReplyCalls, expected: ExpectedCall[], tools: readonly ToolDefinition[]): Verdict {
  const pairs = pairCalls(expected, reply.calls, tools);
  const missed = expected.filter((_, row) => !pairs.some((pair) => pair.row === row));
  const pairedCalls = new Set(pairs.map((pair) => pair.column));

  const problems = [
    ...pairs.flatMap((pair) => pair.problems.map((problem) => ({ ...problem, call: pair.column }))),
    ...missed.map((wanted) => missedCall(wanted, reply, expected.length)),
    ...reply.calls.flatMap((call, index) =>
      pairedCalls.has(index) ? [] : surplusCall(call, index, reply, expected.length, byName(tools)),
    ),
    ...(reply.unparsable !== undefined && missed.length === 0 ? [surplusAttempt(reply.unparsable, expected)] : []),
  ];
  const unasked = pairs.flatMap(({ row, column }) => unaskedArguments(expected[row], reply.calls[column], tools));

  return { ...verdictFrom(problems), expected, ...(unasked.length > 0 && { unasked }) };
}

export function verdictFrom(found: readonly Problem[]): Pick<Verdict, 'status' | 'kind' | 'parameter' | 'problems'> {
  const problems = found.toSorted(byPrecedence);
  const [first] = problems;
  return {
    status: first ? 'failed' : 'passed',
    kind: first?.kind ?? null,
    parameter: first?.parameter ?? null,
    problems,
  };
}

/** As many right calls as can be had come first, then calls to the right tool, then the fewest problems. */
function pairCost(problems: Problem[]): number {
  if (problems.length === 0) return 0;
  return 1e9 + (problems[0]?.called === undefined ? problems.length : 1e5);
}

/** What keeps a call from being the expected one. */
export function problemsAgainst(wanted: ExpectedCall, call: JudgedCall, tools: readonly ToolDefinition[]): Problem[] {
  const { tool, args, free } = wanted;
  const definition = byName(tools).get(call.name);
  const at = { tool };
  if (!definition) return [{ ...unknownTool(call), ...at }];
  if (call.name !== tool) {
    return [
      {
        kind: 'wrong-tool',
        ...at,
        called: call.name,
        message: `${code(call.name)} was called instead of ${code(tool)}.`,
      },
    ];
  }
  if (call.sameAs?.includes(wanted)) return [];
  const actual = argumentsOf(call);
  if (!actual)
    return [{ kind: 'malformed', ...at, message: `The arguments are not a JSON object: ${code(call.arguments)}.` }];
  const barred = (free ? additionsTo(wanted, actual, definition.parameters) : [])
    .filter(({ isBarred }) => isBarred)
    .map(({ path, value }) => ({ path, expected: { $absent: true }, actual: value }));
  return argumentProblems(definition.parameters, actual, args, barred).map((problem) => ({ ...problem, ...at }));
}

function unknownTool({ name }: ToolCall): Omit<Problem, 'tool'> {
  return { kind: 'unknown-tool', called: name, message: `${code(name)} was called, and no such tool was offered.` };
}

function missedCall({ tool }: ExpectedCall, { calls, unparsable }: ReplyCalls, wanted: number): Problem {
  if (unparsable !== undefined)
    return { kind: 'malformed', tool, message: `The call could not be read: ${unparsable}` };
  if (calls.length === 0)
    return { kind: 'no-call', tool, message: `No call was made, and ${code(tool)} was expected.` };
  return {
    kind: 'wrong-count',
    tool,
    message: `A call to ${code(tool)} is missing: ${calls.length} of ${wanted} calls were made.`,
  };
}

function surplusCall(
  call: ToolCall,
  index: number,
  { calls }: ReplyCalls,
  wanted: number,
  offered: Offered,
): Problem[] {
  const at = { tool: offered.has(call.name) ? call.name : null, call: index };
  const problem: Problem =
    wanted === 0
      ? { kind: 'unwanted-call', ...at, message: `${code(call.name)} was called, and no call is right.` }
      : {
          kind: 'wrong-count',
          ...at,
          message: `A call to ${code(call.name)} is surplus: ${plural(calls.length, 'call')} for ${wanted} expected.`,
        };
  return at.tool === null ? [problem, { ...unknownTool(call), ...at }] : [problem];
}

function surplusAttempt(reason: string, expected: ExpectedCall[]): Problem {
  return expected[0]
    ? { kind: 'malformed', tool: expected[0].tool, message: `A further call could not be read: ${reason}` }
    : { kind: 'unwanted-call', tool: null, message: 'A call was attempted, and no call is right.' };
}

function unaskedArguments(
  wanted: ExpectedCall | undefined,
  call: ToolCall | undefined,
  tools: readonly ToolDefinition[],
): NonNullable<Verdict['unasked']> {
  const definition = call && wanted?.tool === call.name && byName(tools).get(call.name);
  if (!definition) return [];
  const { parameters } = definition;
  return additionsTo(wanted, argumentsOf(call) ?? {}, parameters)
    .filter(({ isBarred }) => !isBarred)
    .filter(({ path }) =>
      argumentFacets(parameters, path.slice(0, -1)).some(({ schema }) => declares(schema, String(path.at(-1)))),
    )
    .map(({ path, value }) => ({ tool: call.name, parameter: toPointer(path), value }));
}
