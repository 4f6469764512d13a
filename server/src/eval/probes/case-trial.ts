import { memoize } from '../../base/collections';
import { messagesOf, stepToolsOf, systemPrompt, toolsOf, type Case } from '../cases/case';
import { judgeEndedRoute, judgeRoute, MAX_REPLIES } from '../verdicts/route';
import { withoutForcedCall } from './offers';
import type { ProbeInput, OfferedCase } from './probe';
import type { Trial, TrialKey } from '../conversation/trial';
import { converse } from '../conversation/converse';
import { layered } from '../conversation/environment';
import { givenResults } from '../conversation/environments/given';
import { neutralResults } from '../conversation/environments/neutral';
import { withServer, type CaseSetup } from '../conversation/live-case';

const systemOf = memoize(systemPrompt);

/** It is its own setup, so a copy with another request, environment or judge is played with those. */
export interface CaseTrial extends Trial, CaseSetup {}

/** One for each step that the case names, one for each answer, and the last. */
function plannedRequests(testCase: Case): number {
  // The result of an expected call is no step.
  const steps = stepToolsOf({ ...testCase, via: [] }).filter(
    (tool) => !toolsOf(testCase).includes(tool) || testCase.before?.includes(tool),
  );
  return Math.min(MAX_REPLIES, steps.length + (testCase.answers?.length ?? 0) + 1);
}

/** A case as a short conversation. */
export function caseTrial(
  key: TrialKey,
  { testCase, tools }: OfferedCase,
  { agent, risks }: Pick<ProbeInput, 'agent' | 'risks'>,
): CaseTrial {
  const question = { testCase, tools, risks, isToolRemoved: key.variant === 'removed' };
  return {
    key,
    tools,
    expected: testCase.expect,
    request: { system: systemOf(agent), messages: messagesOf(testCase), tools, settings: agent.request },
    plannedRequests: plannedRequests(testCase),
    laterSettings: withoutForcedCall(agent),
    environment: layered(givenResults(testCase), neutralResults(testCase)),
    goesOn: (replies) => judgeRoute(replies, question) === undefined,
    judge: (replies) => judgeEndedRoute(replies, question),
    play(ask, options) {
      const answers = [...(testCase.answers ?? [])];
      const setup = options?.live ? withServer(this, question, options.live, options.signal) : this;
      return converse({ ...setup, user: () => Promise.resolve(answers.shift()) }, ask, options);
    },
  };
}
