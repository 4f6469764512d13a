import { parseArguments } from '../../base/arguments';
import { groupBy } from '../../base/collections';
import { canonical, fromPointer, type Json } from '../../base/json';
import { seededRandom } from '../../base/random';
import { declarationOf } from '../../base/schema/schema';
import { truncate } from '../../base/text';
import { textOf } from '../../models/content';
import type { ToolDefinition } from '../../tools/definition';
import { digestOfAmbiguous } from '../cases/ambiguity';
import { messagesOf, systemPrompt, toolsOf, type Ambiguity, type Case } from '../cases/case';
import { HOW_A_CASE_IS_PLAYED } from '../drafting/shown';
import { isAsWritten } from '../results/scores';
import type { Run, RunHeader, TrialRecord, TrialReview } from '../results/record';
import { recordedRequest } from '../results/request';
import { routeOf, type RouteStep } from '../results/route';
import { isConversation } from '../results/verdicts';
import type { Dispatcher } from '../runner/dispatcher';
import { isUnchecked } from '../runner/disputes';
import type { FailureKind } from '../verdicts/verdict';
import { askAbout, choiceOf, CLAIM, fieldOf, shortened, type Questionnaire } from './ask';
import { wrongRoute, type WrongRoute } from './wrong-route';

/** Any other failure is an invalid call, which no case could make right. */
const MAY_BE_UNFAIR: readonly FailureKind[] = [
  'no-call',
  'unwanted-call',
  'wrong-tool',
  'wrong-count',
  'wrong-value',
  'skipped-step',
];
const BLAMES = ['agent', 'case', 'definition'] as const;
const MAX_REQUEST = 400;

const QUESTIONS: Questionnaire = {
  instructions: `An assistant that calls tools, the agent, has failed some test cases. A model wrote the cases, so they may be wrong. For each, decide what is to blame.

${HOW_A_CASE_IS_PLAYED}

An item has the "conversation" that the agent was given, the "definitions" of the tools concerned, what the "case" demands, the "route" that the agent took, and the "faults" that were found. The agent saw the system prompt, the conversation, the definitions and what its calls returned, and never the case. In a case, "expect" lists the right calls (none if it is empty), "also" other right answers, "free" the only arguments that may be added, and "via" the only look-ups allowed. A key that starts with $ is a matcher.

Answer with these fields:
"reason": one sentence that says why.
"blame": "case" only if the user would be fully served by what the agent did, within the system prompt and the definitions, so that the case is wrong to fail it. "definition" if a definition can fairly be read in two ways, of which the case follows one and the agent the other. Otherwise, and in any doubt, "agent".
"tool", "parameter", "sibling": for "definition", the tool whose words are unclear, its parameter if that is what is unclear (as a.b when nested), and the tool that the other reading would call, if any.
"caseReading", "agentReading": for "definition", each reading in one sentence.
${CLAIM}`,
  fields: {
    reason: [],
    blame: BLAMES,
    tool: [],
    parameter: [],
    sibling: [],
    caseReading: [],
    agentReading: [],
    claim: [],
  },
};

/** The trials of one case that took one route. */
export interface FailedRoute {
  testCase: Case;
  trials: TrialRecord[];
  /** The case as written failed so, and not only a variant of it. */
  isAsWritten: boolean;
  item: object;
}

export interface FailureReading {
  failure: FailedRoute;
  review: TrialReview;
  ambiguity?: Ambiguity;
}

/** The failures of drafted cases that are yet to be read. */
export function failuresToRead({ header, trials }: Run): FailedRoute[] {
  const drafted = new Map(header.cases.filter(isUnchecked).map((each) => [each.id, each]));
  const open = trials.flatMap((trial) => {
    const { status, review, problems } = trial;
    const testCase = drafted.get(trial.case);
    if (!testCase || status !== 'failed' || review || isConversation(trial)) return [];
    if (!problems.every(({ kind }) => MAY_BE_UNFAIR.includes(kind))) return [];
    const route = routeOf(trial, testCase);
    // Words that only go along with a call differ from repeat to repeat, and change nothing.
    const deeds = route.filter(
      (step) => step.type === 'call' || !route.some(({ type, reply }) => type === 'call' && reply === step.reply),
    );
    return { trial, testCase, route, key: canonical([trial.case, trial.expected, deeds.map(shownStep)]) };
  });
  // Trials end in any order, and the cache only answers a request that is the same again.
  const rank = ({ trial, key }: (typeof open)[number]): string =>
    canonical([key, !isAsWritten(trial), trial.probe, trial.variant, trial.repeat]);
  const ranked = open.map((each) => ({ ...each, rank: rank(each) })).sort((a, b) => (a.rank < b.rank ? -1 : 1));
  return [...groupBy(ranked, ({ key }) => key).values()].flatMap((alike) =>
    alike.slice(0, 1).map(({ trial, testCase, route }) => ({
      testCase,
      trials: alike.map((each) => each.trial),
      isAsWritten: isAsWritten(trial),
      item: itemOf(testCase, recordedRequest(header, trial).tools, route, trial),
    })),
  );
}

type Step =
  | Pick<Extract<RouteStep, { type: 'call' }>, 'type' | 'tool' | 'arguments' | 'result'>
  | Pick<Exclude<RouteStep, { type: 'call' }>, 'type' | 'text'>;

function shownStep(step: Step): object {
  if (step.type !== 'call') return step.type === 'words' ? { says: step.text } : { userAnswers: step.text };
  const { tool, arguments: written, result } = step;
  return { calls: tool, arguments: parseArguments(written) ?? written, result: shortened(result) };
}

function itemOf(
  testCase: Case,
  offered: readonly ToolDefinition[],
  route: Step[],
  trial: Pick<TrialRecord, 'variant' | 'problems'>,
): object {
  const { expect, also, via, before, confirm, because, results, answers } = testCase;
  const called = route.flatMap((step) => (step.type === 'call' ? step.tool : []));
  const concerned = new Set([...toolsOf(testCase), ...(before ?? []), ...Object.keys(results ?? {}), ...called]);
  const isRemoved = trial.variant === 'removed';
  return {
    conversation: messagesOf(testCase),
    definitions: offered
      .filter(({ name }) => concerned.has(name))
      .map(({ name, description, parameters }) => ({ name, description, parameters })),
    case: isRemoved
      ? { expect: [], because: 'The right tool was taken away, and no other is supposed to serve the request.' }
      : { expect, also, via, before, confirm, because, results, answers },
    route: route.map(shownStep),
    faults: trial.problems.map(({ message }) => message),
  };
}

/** It stands among the real failures of each request. A reviewer that blames every case would turn any gate green. */
function plantedItem({ testCase, reply, problems }: WrongRoute, { toolset }: RunHeader): object {
  const calls = reply.calls.map((call): Step => ({ type: 'call', tool: call.name, arguments: call.arguments }));
  const route: Step[] = calls.length > 0 ? calls : [{ type: 'words', text: reply.text }];
  return itemOf(testCase, toolset.tools, route, { variant: null, problems });
}

/** `isCaught` says whether the planted failure was blamed on the agent. Without any word on it, nothing was read. */
export async function readFailures(
  failures: readonly FailedRoute[],
  header: RunHeader,
  reviewer: Dispatcher,
): Promise<{ isCaught?: boolean; readings: FailureReading[] }> {
  const real = failures.map(({ item }) => item);
  const { length } = JSON.stringify(real);
  const shown = failures.map(({ testCase }) => testCase);
  const wrong = wrongRoute(header, shown, seededRandom(length, 'wrong route'));
  if (!wrong) return { readings: [] };
  const place = length % (real.length + 1);
  const material = {
    systemPrompt: systemPrompt(header.agent),
    items: real.toSpliced(place, 0, plantedItem(wrong, header)),
  };
  const answers = await askAbout(QUESTIONS, material, header.agent, reviewer);
  const blame = choiceOf(answers.splice(place, 1)[0], 'blame', BLAMES);
  if (blame === undefined) return { readings: [] };
  const readings = failures.flatMap((failure, index) => readingOf(failure, answers[index], header, reviewer.model.id));
  return { isCaught: blame === 'agent', readings };
}

function readingOf(failure: FailedRoute, answer: Json | undefined, header: RunHeader, by: string): FailureReading | [] {
  const blame = choiceOf(answer, 'blame', BLAMES);
  const [reason, claim] = [fieldOf(answer, 'reason'), fieldOf(answer, 'claim')];
  if (blame === undefined || (blame === 'case' && reason === undefined)) return [];
  const hasLastWords = Boolean(failure.trials[0]?.reply?.text.trim());
  const review = { ...(blame === 'case' && { disputed: reason }), ...(claim && hasLastWords && { claim }) };
  // A variant may have offered other words than the definition's own.
  const isAmbiguous = blame === 'definition' && failure.isAsWritten;
  return {
    failure,
    review,
    ambiguity: isAmbiguous ? ambiguityOf(answer, failure, header.toolset.tools, by) : undefined,
  };
}

function ambiguityOf(
  answer: Json | undefined,
  { testCase }: FailedRoute,
  tools: readonly ToolDefinition[],
  by: string,
): Ambiguity | undefined {
  const [tool, sibling] = ['tool', 'sibling'].map((field) => tools.find(({ name }) => name === fieldOf(answer, field)));
  const [one, other] = [fieldOf(answer, 'caseReading'), fieldOf(answer, 'agentReading')];
  if (!tool || one === undefined || other === undefined || one === other) return undefined;
  const pointer = `/${(fieldOf(answer, 'parameter') ?? '')
    .replace(/^\//, '')
    .replace(/\[\d*\]/g, '/0')
    .replaceAll('.', '/')}`;
  const concerned = {
    tool: tool.name,
    ...(declarationOf(tool.parameters, fromPointer(pointer)).length > 0 && { parameter: pointer }),
    ...(sibling && sibling !== tool && { sibling: sibling.name }),
  };
  const request = truncate(textOf(messagesOf(testCase).findLast(({ role }) => role === 'user')?.content), MAX_REQUEST);
  return { ...concerned, request, readings: [one, other], by, digest: digestOfAmbiguous(concerned, tools) };
}
