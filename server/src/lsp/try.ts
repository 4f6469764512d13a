import { InputError } from '../base/errors';
import { withModels } from '../eval/jobs/models';
import { checkJudgeable, type Subject } from '../eval/jobs/subject';
import { systemPrompt } from '../eval/cases/case';
import { ModelFault } from '../models/fault';
import type { Reply } from '../models/model';
import type { Requests, Tried } from '../protocol';
import { judge } from '../eval/verdicts/judge';
import type { Problem } from '../eval/verdicts/verdict';
import { selectedSubject, type RequestContext } from './runs';
import type { Workspace } from '../service/workspace';

/** Asks once, as the author's agent would, and past the cache. */
export async function tryRequest(
  workspace: Workspace,
  { selection, user, model }: Requests['toolgauge/try']['params'],
  line: RequestContext,
): Promise<Tried> {
  if (user.trim() === '') throw new InputError('Type a request first.');
  const subject = await selectedSubject(workspace, selection);
  const { project, tools, agent } = subject;
  return withModels({ ...line, project, cache: 'off' }, async (dispatcherFor) => {
    const dispatcher = await dispatcherFor(model);
    const answer = await dispatcher.ask({
      system: systemPrompt(agent),
      messages: [{ role: 'user', content: user }],
      tools,
      settings: agent.request,
    });
    if (answer instanceof ModelFault) throw answer;
    const { reply, latencyMs } = answer;
    return { model: dispatcher.model.id, reply, problems: problemsOf(reply, subject), latencyMs };
  });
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
