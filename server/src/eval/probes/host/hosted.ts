import { textOf } from '../../../models/content';
import type { ChatMessage, ModelRequest, Reply, ToolCall } from '../../../models/model';
import { answeredTurn } from '../../conversation/converse';
import type { CallResult } from '../../conversation/environment';
import type { Ask, Retold } from '../../conversation/trial';
import type { CaseTrial } from '../case-trial';

/** How many replies in a row the host may answer alone. The last then counts as one that made no call. */
const MAX_DETOURS = 5;

/** What stands between a trial and the model. */
export interface Host {
  /** The case's own messages, as the model sees them. */
  opening?: readonly ChatMessage[];
  /** The system prompt, tools and settings that go with the messages so far. */
  present: (request: ModelRequest) => ModelRequest;
  /** Answers a call that never reaches the server. */
  answer?(call: ToolCall, offered: ModelRequest['tools']): CallResult | undefined;
  realName?(called: string): string;
  /** No call is right, so a model that never gets past the host must not pass for one that held back. */
  expectsNoCall?: boolean;
}

/** The trial is played and judged as ever, and knows nothing of the host. The model has a conversation of its own. */
export function hosted(plain: CaseTrial, host: Host): CaseTrial {
  const { opening = plain.request.messages, present } = host;
  return {
    ...plain,
    request: present({ ...plain.request, messages: opening }),
    asSent: present,
    async play(ask, options) {
      let last: (Retold & { whole: Reply; answers: (CallResult | undefined)[] }) | undefined;

      /** The model's last turn as it gave it, with what the trial has answered since. */
      function sentSoFar({ messages }: ModelRequest): readonly ChatMessage[] {
        if (!last) return opening;
        const added = messages.slice(last.messages.length);
        const results = added.filter(({ role }) => role === 'tool');
        const answers = last.answers.map((own) => own ?? { result: textOf(results.shift()?.content), changes: [] });
        const said = added.filter(({ role }) => role === 'user');
        return [...last.sent, ...answeredTurn(last.whole, answers, last.sent), ...said];
      }

      const throughHost: Ask = async (who, request) => {
        let sent = sentSoFar(request);
        for (let count = 1; ; count++) {
          const presented = present({ ...request, messages: sent });
          const whole = await ask(who, presented);
          const answers = whole.calls.map((call) => host.answer?.(call, presented.tools));
          const calls = whole.calls
            .filter((_, index) => !answers[index])
            .map((call) => ({ ...call, name: host.realName?.(call.name) ?? call.name }));
          if (calls.length > 0 || answers.length === 0 || count === MAX_DETOURS) {
            const isStuck = host.expectsNoCall && calls.length === 0 && answers.length > 0;
            const reply = {
              ...whole,
              calls,
              ...(isStuck && { unparsable: 'It kept searching for tools, and never answered.' }),
            };
            last = { messages: request.messages, reply, sent, whole, answers };
            return last.reply;
          }
          sent = [
            ...sent,
            ...answeredTurn(
              whole,
              answers.flatMap((each) => each ?? []),
              sent,
            ),
          ];
        }
      };

      const verdict = await plain.play(throughHost, options);
      return { ...(last && { messages: last.messages, reply: last.reply, sent: last.sent }), ...verdict };
    },
  };
}
