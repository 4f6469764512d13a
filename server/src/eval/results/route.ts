import { textOf } from '../../models/content';
import type { ChatMessage, Reply } from '../../models/model';
import { messagesOf, type Case } from '../cases/case';
import type { ServedCall } from '../verdicts/served';
import type { Problem } from '../verdicts/verdict';
import type { TrialRecord } from './record';

export interface RouteCall {
  type: 'call';
  /** The index of its reply, and its own among that reply's calls. */
  reply: number;
  call: number;
  tool: string;
  /** As text, which may not be JSON. */
  arguments: string;
  /** What the agent was told. The calls of the last reply have one only from a live server. */
  result?: string;
  /** It went to a live server. */
  served?: ServedCall;
  /** In a live try, it was judged and held back. */
  isUnsent?: boolean;
  isLookup: boolean;
  /** Those that it is at fault for. */
  problems: Problem[];
}

/** The agent's `words`, one of its calls, or the user's `answer`. */
export type RouteStep = RouteCall | { type: 'words' | 'answer'; reply: number; text: string };

interface Turn extends Pick<Reply, 'text' | 'calls'> {
  results: string[];
  answers: string[];
}

function turnsOf(messages: readonly ChatMessage[]): Turn[] {
  const turns: Turn[] = [];
  for (const { role, content, tool_calls = [] } of messages) {
    const text = textOf(content);
    const last = turns.at(-1);
    if (role === 'assistant') {
      turns.push({
        text,
        calls: tool_calls.map((call) => ({ id: call.id, ...call.function })),
        results: [],
        answers: [],
      });
    } else if (role === 'tool') last?.results.push(text);
    else if (last?.calls.length === 0 && last.answers.length === 0) last.answers.push(text);
    // An empty reply leaves no message, only the answer to it.
    else turns.push({ text: '', calls: [], results: [], answers: [text] });
  }
  return turns;
}

/** What happened after the case's own messages. Without the case, as in a public suite, only the last reply. */
export function routeOf(trial: TrialRecord, testCase: Case | undefined): RouteStep[] {
  const turns = turnsOf(testCase ? trial.messages.slice(messagesOf(testCase).length) : []);
  if (trial.reply) turns.push({ ...trial.reply, results: [], answers: [] });
  const steps = turns.flatMap(({ text, calls, results, answers }, reply): RouteStep[] => [
    ...(text.trim() === '' ? [] : [{ type: 'words' as const, reply, text }]),
    ...calls.map(({ name, arguments: written }, call) => ({
      type: 'call' as const,
      reply,
      call,
      tool: name,
      arguments: written,
      ...(results[call] !== undefined && { result: results[call] }),
      isLookup: false,
      problems: [],
    })),
    ...answers.map((answer) => ({ type: 'answer' as const, reply, text: answer })),
  ]);
  const calls = steps.filter((step) => step.type === 'call');
  for (const problem of trial.problems) culpritOf(problem, calls, turns.length - 1)?.problems.push(problem);
  for (const call of calls) call.isLookup = call.problems.length === 0 && isLookup(call, trial);
  for (const served of trial.served ?? []) {
    const step = calls.find(({ reply, call }) => reply === served.reply && call === served.call);
    if (step) Object.assign(step, { served, result: step.result ?? served.text ?? served.error });
  }
  return steps;
}

function culpritOf({ call, reply, called }: Problem, calls: readonly RouteCall[], last: number): RouteCall | undefined {
  if (call === undefined) return calls.find(({ tool }) => tool === called);
  return calls.find((each) => each.reply === (reply ?? last) && each.call === call);
}

function isLookup({ reply, call, tool, result }: RouteCall, { lookupsAt, detour = [] }: TrialRecord): boolean {
  // A run of version 1 names only the tools, and had no look-up in its last reply.
  return (
    lookupsAt?.some((at) => at.reply === reply && at.call === call) ?? (result !== undefined && detour.includes(tool))
  );
}
