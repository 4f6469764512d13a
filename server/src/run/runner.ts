import { ModelFault } from '../models/fault';
import type { Reply } from '../models/model';
import type { Trial } from '../probes/trial';
import type { Dispatcher } from './dispatcher';
import type { TrialRecord } from './record';

/** Plays one trial to its end. A provider's fault gives an errored record, never a failed one. */
export async function runTrial(trial: Trial, offer: number, dispatcher: Dispatcher): Promise<TrialRecord> {
  const replies: Reply[] = [];
  let messages: TrialRecord['messages'] = [];
  let latencyMs = 0;
  for (let request = trial.next(replies); request; request = trial.next(replies)) {
    messages = request.messages;
    const answer = await dispatcher.ask(request);
    if (answer instanceof ModelFault) {
      const error = { cause: answer.cause, message: answer.message };
      return {
        ...trial.key,
        status: 'errored',
        kind: null,
        parameter: null,
        problems: [],
        expected: trial.expected,
        error,
        offer,
        messages,
      };
    }
    replies.push(answer.reply);
    latencyMs += answer.latencyMs;
  }
  return { ...trial.key, ...trial.judge(replies), offer, messages, reply: replies.at(-1), latencyMs };
}
