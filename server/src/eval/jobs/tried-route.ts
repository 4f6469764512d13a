import { parseArguments } from '../../base/arguments';
import { groupBy } from '../../base/collections';
import type { Json } from '../../base/json';
import type { Reply } from '../../models/model';
import type { Case } from '../cases/case';
import { realResult, RESULT_ROOM } from '../cases/real-result';
import type { Exchange } from '../conversation/environments/live';
import type { RouteCall, RouteStep } from '../results/route';
import type { Problem } from '../verdicts/verdict';
import type { Subject } from './subject';

export interface JudgedReply {
  reply: Reply;
  problems: Problem[];
  /** Each of its calls was answered or held back. After a server's crash, there is no telling. */
  isSettled?: boolean;
}

/** A live try, as it is shown and as it would be saved. */
export interface TriedRoute {
  /** The reads before the last calls are look-ups. A case of it expects all other calls. */
  steps: RouteStep[];
  /** What the calls before the last ones gave, so that the case needs no server. */
  results?: Case['results'];
}

export function triedRoute(
  judged: readonly JudgedReply[],
  exchanges: readonly Exchange[],
  request: string,
  { risks }: Pick<Subject, 'risks'>,
): TriedRoute {
  const last = judged.findLastIndex(({ reply }) => reply.calls.length > 0);
  const steps = judged.flatMap(({ reply: { text, calls }, problems, isSettled }, reply): RouteStep[] => [
    ...(text.trim() === '' ? [] : [{ type: 'words' as const, reply, text }]),
    ...calls.map(({ name: tool, arguments: written }, call): RouteCall => {
      const exchange = exchanges.find((each) => each.reply === reply && each.call === call);
      return {
        type: 'call',
        reply,
        call,
        tool,
        arguments: written,
        isLookup: reply < last && risks[tool] === 'read',
        problems: problems.filter((problem) => problem.call === call),
        ...(exchange ? answerTo(exchange) : isSettled && { isUnsent: true }),
      };
    }),
  ]);
  const earlier = groupBy(
    exchanges.filter(({ reply }) => reply < last),
    ({ tool }) => tool,
  );
  const results = [...earlier].map(([tool, own]) => [tool, resultOf(own, judged, request)] as const);
  return { steps, ...(results.length > 0 && { results: Object.fromEntries(results) }) };
}

function answerTo({ answer: { text, value, isCut, ...facts }, ...call }: Exchange): Partial<RouteCall> {
  return { result: text, served: { ...call, ...facts } };
}

/** A case has one result for each tool, so one that was called in several ways gives a list of all that it found. */
function resultOf(exchanges: readonly Exchange[], judged: readonly JudgedReply[], request: string): Json {
  const taken = exchanges.filter(({ answer }) => answer.error === undefined);
  const texts = [...new Set((taken.length > 0 ? taken : exchanges).map(({ answer }) => answer.text))];
  const later = judged.slice((exchanges[0]?.reply ?? 0) + 1).flatMap(({ reply }) => reply.calls);
  const needs = later.map((call) => parseArguments(call.arguments) ?? null);
  const results = texts.map((text) => realResult(text, { needs, request }, RESULT_ROOM / texts.length));
  return results.length === 1 ? (results[0] ?? null) : results;
}
