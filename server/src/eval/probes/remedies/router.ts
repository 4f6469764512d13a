import { calledBefore, messagesOf, stepToolsOf, type Case, type ExpectedCall } from '../../cases/case';
import { textOf } from '../../../models/content';
import { chosenTools, subset } from '../offers';
import type { ProbeInput, OfferedCase, Variant } from '../probe';
import { rankerOf } from '../ranking';

const TOP_K = 5;

function isMiss({ testCase: { expect, also = [] }, tools }: OfferedCase): boolean {
  const isOffered = (calls: ExpectedCall[]): boolean =>
    calls.length > 0 && calls.every(({ tool }) => tools.some(({ name }) => name === tool));
  return expect.length > 0 && ![expect, ...also].some(isOffered);
}

/** Offers only the tools that read most like what the user said, and those that the case uses on the way. */
export function router({ tools, cases, agent }: ProbeInput): Variant {
  const name = 'router';
  if (tools.length <= TOP_K) return { name, notRun: `it offers ${TOP_K} tools, and there are no more than that` };
  const rank = rankerOf(tools);
  const route = (testCase: Case): OfferedCase => {
    const said = messagesOf(testCase).flatMap(({ role, content }) => (role === 'user' ? textOf(content) : []));
    const best = [...new Set([...rank(said.join('\n')), ...tools])].slice(0, TOP_K);
    const names = new Set([
      ...best.map((tool) => tool.name),
      ...calledBefore(testCase),
      ...stepToolsOf(testCase),
      ...chosenTools(agent),
    ]);
    const question = { testCase, tools: subset(tools, (tool) => names.has(tool.name)) };
    // Making no call must not pass where the router left no choice.
    return isMiss(question) ? { ...question, testCase: { ...testCase, also: [] } } : question;
  };
  return {
    name,
    questions: cases.map(route),
    adapt: (plain, question) =>
      isMiss(question)
        ? { ...plain, goesOn: () => false, judge: (replies) => ({ ...plain.judge(replies), routerMiss: true }) }
        : plain,
  };
}
