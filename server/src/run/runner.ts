import { ModelFault } from '../models/fault';
import type { Reply, Usage } from '../models/model';
import type { Trial } from '../probes/trial';
import { addUsage, costOf } from './cost';
import type { Dispatcher } from './dispatcher';
import type { TrialRecord } from './record';

const ADDRESS = /https?:\/\/[^\s"]*[^\s".,:)]/g;

/** Plays one trial to its end. A provider's fault gives an errored record, never a failed one. */
export async function runTrial(trial: Trial, offer: number, dispatcher: Dispatcher): Promise<TrialRecord> {
  const { key, expected } = trial;
  const replies: Reply[] = [];
  let messages: TrialRecord['messages'] = [];
  let usage: Usage | undefined;
  let latencyMs = 0;
  let cached: true | undefined = true;
  for (let request = trial.next(replies); request; request = trial.next(replies)) {
    messages = request.messages;
    const answer = await dispatcher.ask(request, key.repeat);
    if (answer instanceof ModelFault) {
      // Run files get committed, and a gateway's address may hold a token.
      const error = {
        cause: answer.cause,
        message: answer.message.replace(ADDRESS, (_, at) => (at === 0 ? 'The endpoint' : '[address]')),
      };
      const unjudged = { kind: null, parameter: null, problems: [], expected };
      return { ...key, status: 'errored', ...unjudged, error, offer, messages, usage };
    }
    const { reply } = answer;
    replies.push(reply);
    usage = addUsage(usage, reply.usage && { ...reply.usage, cost: costOf(reply.usage, dispatcher.price) });
    latencyMs += answer.latencyMs;
    cached &&= answer.cached;
  }
  return { ...key, ...trial.judge(replies), offer, messages, reply: replies.at(-1), usage, latencyMs, cached };
}
