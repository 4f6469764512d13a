import { fromPointer } from '../../base/json';
import { code, listOf } from '../../base/text';
import type { ExpectedCall } from '../cases/case';
import type { Reply } from '../../models/model';
import { parseWrittenCalls } from '../../models/prompted/parse';
import { argumentsOf } from '../verdicts/arguments';
import { judge, verdictFrom, type ReplyCalls } from '../verdicts/judge';
import type { FailureKind, Problem, Verdict } from '../verdicts/verdict';
import type { ToolDefinition } from '../../tools/definition';
import { requiredNames } from '../../base/schema/schema';
import { closedMembers } from './close';
import { leniencyNote, quirkNote, type Allowance } from './notes';
import type { Question } from './suite';
import { widened } from './widen';

type Tools = readonly ToolDefinition[];
type Answers = NonNullable<Question['answers']>;

const BY_SCHEMA: FailureKind[] = ['unknown-parameter', 'missing-required', 'type-coercion', 'schema-violation'];

const isBySchema = ({ kind }: Problem): boolean => BY_SCHEMA.includes(kind);

/** The official verdict on a reply, with our own kind beside it. */
export function suiteVerdict(question: Question, sent: Reply): Verdict & { reply: Reply } {
  const { official, reply, byWords } = question.mark(sent);
  const { tools, answers } = question;
  const answer = withAttempt(reply, tools);
  const own = answers ? judgeByAnswers(answer, answers, tools) : judgeAnyCall(answer, tools);
  const [problem] = own.problems;
  const note =
    official === null
      ? problem && leniencyNote(problem)
      : !problem && quirkNote(official, question, byWords ? 'words' : answers && allowanceFor(answer, answers, tools));
  return { ...own, status: official === null ? 'passed' : 'failed', official, ...(note && { note }), reply };
}

function judgeByAnswers(answer: ReplyCalls, answers: Answers, tools: Tools): Verdict {
  const closed = closedAnswers(answer, answers, tools);
  const byDocs = judge(answer, closed, tools);
  const reread = answers[0][0]?.reread;
  if (reread) return { ...byDocs, ...verdictFrom(byDocs.problems.flatMap((problem) => reread(problem) ?? [])) };
  const wider = byDocs.problems.some(isBySchema) ? admitting(answers.flat(), tools) : tools;
  return wider.every((tool, index) => tool.parameters === tools[index]?.parameters)
    ? byDocs
    : judge(answer, closed, wider);
}

/** What we let pass in a reply that we find right, and that a literal reading of the suite would not. */
function allowanceFor(answer: ReplyCalls, answers: Answers, tools: Tools): Allowance | undefined {
  const { problems } = judge(answer, closedAnswers(answer, answers, []), tools);
  if (problems.length === 0) return undefined;
  if (answers[0][0]?.reread) return 'source';
  return problems.some((problem) => problem.kind === 'wrong-value' && isOptional(problem, tools)) ? 'default' : 'docs';
}

function isOptional({ tool, parameter = '' }: Problem, tools: Tools): boolean {
  const [name = '', inner] = fromPointer(parameter);
  const parameters = tools.find((each) => each.name === tool)?.parameters ?? {};
  return inner !== undefined || !requiredNames(parameters).includes(name);
}

function closedAnswers({ calls }: ReplyCalls, answers: Answers, tools: Tools): Answers {
  const close = ({ tool, args = {} }: ExpectedCall): ExpectedCall => {
    const sent = calls.filter(({ name }) => name === tool).map((call) => argumentsOf(call) ?? {});
    return { tool, args: closedMembers(args, sent, tools.find(({ name }) => name === tool)?.parameters) };
  };
  return answers.map((expected) => expected.map(close)) as Answers;
}

/** A call that stands in the text, and that the suite did not decode, is a broken attempt rather than no call. */
function withAttempt(reply: Reply, tools: Tools): ReplyCalls {
  if (reply.calls.length > 0 || reply.unparsable !== undefined || !/[({<]/.test(reply.text)) return reply;
  for (const format of ['json', 'python', 'xml'] as const) {
    const names = parseWrittenCalls(reply.text, tools, format).calls.map(({ name }) => code(name));
    if (names.length > 0)
      return {
        calls: [],
        unparsable: `It is a well-formed call to ${listOf(names)}, but in plain text that the suite does not decode.`,
      };
  }
  const format = /^\W*[\w.]+\(/.test(reply.text) ? 'python' : 'json';
  return { calls: [], unparsable: parseWrittenCalls(reply.text, tools, format).unparsable };
}

function judgeAnyCall(answer: ReplyCalls, tools: Tools): Verdict {
  if (answer.calls.length > 0) return judge(answer, [answer.calls.map(({ name }) => ({ tool: name }))], tools);
  const problem: Problem =
    answer.unparsable === undefined
      ? { kind: 'no-call', tool: null, message: 'No call was made, and any call would have been right.' }
      : { kind: 'malformed', tool: null, message: `The call could not be read: ${answer.unparsable}` };
  return { ...verdictFrom([problem]), expected: [] };
}

function admitting(expected: ExpectedCall[], tools: Tools): Tools {
  return tools.map((tool) => ({
    ...tool,
    parameters: expected
      .filter((call) => call.tool === tool.name)
      .reduce((schema, { args = {} }) => widened(schema, args), tool.parameters),
  }));
}
