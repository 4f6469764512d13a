import { code, listOf } from '../base/text';
import type { ExpectedCall } from '../cases/case';
import type { Reply } from '../models/model';
import { parseWrittenCalls } from '../models/prompted/parse';
import { parseArguments } from '../score/arguments';
import { judge, outcomeOf, type Answer } from '../score/judge';
import type { FailureKind, Problem, Verdict } from '../score/verdict';
import type { ToolDefinition } from '../toolset/definition';
import { closedMembers } from './close';
import { leniencyNote, quirkNote } from './notes';
import type { Question } from './suite';
import { widened } from './widen';

type Tools = readonly ToolDefinition[];
type Answers = NonNullable<Question['answers']>;
type Own = Verdict & { docsDisagree?: boolean };

const BY_SCHEMA: FailureKind[] = ['unknown-parameter', 'missing-required', 'type-coercion', 'schema-violation'];

/** The official verdict on a reply, with our own kind beside it. */
export function suiteVerdict(question: Question, sent: Reply): Verdict & { reply: Reply } {
  const { official, reply, byWords } = question.mark(sent);
  const { tools, answers } = question;
  const answer = withAttempt(reply, tools);
  const { docsDisagree, ...own } = answers ? judgeByAnswers(answer, answers, tools) : judgeAnyCall(answer, tools);
  const [problem] = own.problems;
  const note =
    official === null
      ? problem && leniencyNote(problem, own.expected)
      : !problem && quirkNote(official, { ...own, byWords, docsDisagree });
  return { ...own, status: official === null ? 'passed' : 'failed', official, ...(note && { note }), reply };
}

function judgeByAnswers(answer: Answer, answers: Answers, tools: Tools): Own {
  const close = ({ tool, args = {} }: ExpectedCall): ExpectedCall => {
    const sent = answer.calls.flatMap((call) => (call.name === tool && parseArguments(call.arguments)) || []);
    return { tool, args: closedMembers(args, sent, tools.find(({ name }) => name === tool)?.parameters) };
  };
  const closed = answers.map((calls) => calls.map(close)) as Answers;
  const byDocs = judge(answer, closed, tools);
  const reread = answers[0][0]?.reread;
  if (reread) return { ...byDocs, ...outcomeOf(byDocs.problems.flatMap((problem) => reread(problem) ?? [])) };
  if (!byDocs.problems.some(({ kind }) => BY_SCHEMA.includes(kind))) return byDocs;
  const lenient = judge(answer, closed, admitting(answers.flat(), tools));
  return { ...lenient, docsDisagree: lenient.kind === null };
}

/** A call that stands in the text, and that the suite did not decode, is a broken attempt rather than no call. */
function withAttempt(reply: Reply, tools: Tools): Answer {
  if (reply.calls.length > 0 || reply.unparsable !== undefined || !/[({<]/.test(reply.text)) return reply;
  for (const format of ['json', 'python', 'xml'] as const) {
    const names = parseWrittenCalls(reply.text, tools, format).calls.map(({ name }) => code(name));
    if (names.length > 0)
      return { calls: [], unparsable: `The suite did not decode the text in which ${listOf(names)} is called.` };
  }
  const format = /^\W*[\w.]+\(/.test(reply.text) ? 'python' : 'json';
  return { calls: [], unparsable: parseWrittenCalls(reply.text, tools, format).unparsable };
}

function judgeAnyCall(answer: Answer, tools: Tools): Own {
  if (answer.calls.length > 0) return judge(answer, [answer.calls.map(({ name }) => ({ tool: name }))], tools);
  const problem: Problem =
    answer.unparsable === undefined
      ? { kind: 'no-call', tool: null, message: 'No call was made, and any call would have been right.' }
      : { kind: 'malformed', tool: null, message: `The call could not be read: ${answer.unparsable}` };
  return { ...outcomeOf([problem]), expected: [] };
}

function admitting(expected: ExpectedCall[], tools: Tools): Tools {
  return tools.map((tool) => ({
    ...tool,
    parameters: expected
      .filter((call) => call.tool === tool.name)
      .reduce((schema, { args = {} }) => widened(schema, args), tool.parameters),
  }));
}
