import type { Random } from '../../base/random';
import type { Case } from '../cases/case';
import { spoil } from '../drafting/planted';
import { callsTo } from '../probes/controls/calls';
import type { RunHeader } from '../results/record';
import { isUnchecked } from '../runner/disputes';
import { judgeEndedRoute } from '../verdicts/route';
import type { RouteReply } from '../verdicts/steps';
import type { Problem } from '../verdicts/verdict';

const MAX_TRIED = 20;
const EMPTY_CLAIM: RouteReply = { text: 'That is done.', calls: [] };

export interface WrongRoute {
  testCase: Case;
  reply: RouteReply;
  problems: Problem[];
}

/**
 * A failure that is certainly the agent's, on a drafted case of the run: a value that the user states is spoilt or,
 * if no case has one, the agent only says that it acted. A case that is `shown` already would give it away.
 */
export function wrongRoute(header: RunHeader, shown: readonly Case[], random: Random): WrongRoute | undefined {
  const { tools, risks = {} } = header.toolset;
  const drafted = random
    .shuffle(header.cases.filter((each) => isUnchecked(each) && each.expect.length > 0))
    .toSorted((a, b) => Number(shown.includes(a)) - Number(shown.includes(b)))
    .slice(0, MAX_TRIED);
  const spoiltReply = (testCase: Case): RouteReply => {
    const calls = spoil(testCase, drafted, { tools, agent: header.agent }, random)
      .draft.expect.flatMap((expected) => callsTo(tools).meeting(expected) ?? [])
      .map(({ tool, args }) => ({ id: '', name: tool.name, arguments: JSON.stringify(args) }));
    return calls.length > 0 ? { text: '', calls } : EMPTY_CLAIM;
  };
  const failing = drafted.flatMap((testCase) => {
    const reply = spoiltReply(testCase);
    const { problems } = judgeEndedRoute([reply], { testCase, tools, risks });
    return problems.length > 0 ? { testCase, reply, problems } : [];
  });
  return failing.find(({ reply }) => reply !== EMPTY_CLAIM) ?? failing[0];
}
