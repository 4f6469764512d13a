import type { Reply } from '../models/model';
import { judge } from '../score/judge';
import type { Verdict } from '../score/verdict';
import type { Question } from './suite';

/** The official verdict on a reply, with our own kind beside it. */
export function suiteVerdict(question: Question, sent: Reply): Verdict & { reply: Reply } {
  const { official, reply } = question.mark(sent);
  const own = judge(reply, question.answers ?? [reply.calls.map(({ name }) => ({ tool: name }))], question.tools);
  return { ...own, status: official === null ? 'passed' : 'failed', official, reply };
}
