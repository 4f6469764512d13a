import { InputError } from '../../../base/errors';
import { ModelFault } from '../../../models/fault';
import type { ModelRequest, Reply } from '../../../models/model';
import { systemPrompt } from '../../cases/case';
import { expectedUsage } from '../../runner/cost';
import { judge } from '../../verdicts/judge';
import type { Problem } from '../../verdicts/verdict';
import { estimateTrials } from '../estimate';
import type { JobOptions, Plan } from '../job';
import type { Models } from '../models';
import { checkJudgeable, type Subject } from '../subject';

/** What a model did with a request that is no case yet. */
export interface Tried {
  model: string;
  reply: Reply;
  /** Those that need no expected answer. */
  problems: Problem[];
  latencyMs: number;
}

/** Asks once, as the author's agent would, and past the cache. */
export async function planTry(
  job: { subject: Subject; user: string },
  _: JobOptions,
  models: Models,
): Promise<Plan<Tried>> {
  const { subject, user } = job;
  if (user.trim() === '') throw new InputError('Type a request first.');
  const { tools, agent } = subject;
  const messages: ModelRequest['messages'] = [{ role: 'user', content: user }];
  const request = { system: systemPrompt(agent), messages, tools, settings: agent.request };
  const model = await models.agent('A request is tried on one model.', { cache: 'off' });
  return {
    estimate: () => estimateTrials([], [], { model, usages: [expectedUsage(request)] }),
    async execute(give) {
      const answer = await model.ask(request);
      if (answer instanceof ModelFault) throw answer;
      const { reply, latencyMs } = answer;
      give({ model: model.model.id, reply, problems: problemsOf(reply, subject), latencyMs });
    },
  };
}

/** With no expected answer, each call is held to the definition of the tool that it names. */
function problemsOf({ calls, unparsable }: Reply, subject: Subject): Problem[] {
  checkJudgeable(subject, new Set(calls.map(({ name }) => name)));
  const problems = calls.flatMap((call, index) =>
    judge({ calls: [call] }, [[{ tool: call.name }]], subject.tools).problems.map((each) => ({ ...each, call: index })),
  );
  if (unparsable === undefined) return problems;
  return [{ kind: 'malformed', tool: null, message: `The call could not be read: ${unparsable}` }, ...problems];
}
