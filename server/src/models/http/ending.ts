import type { Json } from '../../base/json';
import { ModelFault, type FaultCause } from '../fault';
import type { Reply } from '../model';
import { indicates } from './provider-error';
import type { WireReply } from './wire';

/** The ways to say that the model itself ended its turn. After any other, what came may be only a part, or nothing. */
const NORMAL = /^(stop(_sequence)?|end_turn|eos(_token)?|completed?)$/i;
const CALLED = /^(tool_(calls?|use)|function_call)$/i;
const CUT_OFF = /length|max_(\w+_)?tokens|context|continuation/i;
const FILTERED = /filter|safety|refusal|recitation|prohibited|blocklist|guardrail|sensitive|spii/i;
const MAX_QUOTED = 100;

/** The reply, if the model ended it. Throws a `ModelFault` otherwise, whatever text or calls came before the end. */
export function finishedReply({ endings, ...reply }: WireReply, raw: Json, server: string): Reply {
  const billed = (cause: FaultCause, message: string): ModelFault =>
    Object.assign(new ModelFault(cause, message), { usage: reply.usage });
  const abnormal = endings.filter((ending) => !NORMAL.test(ending) && !CALLED.test(ending)).join(' ');
  const quoted = abnormal.slice(0, MAX_QUOTED);
  if (indicates(abnormal, 'unparsableCall'))
    return { ...reply, unparsable: `The provider could not read the call (${quoted}).`, raw };
  if (CUT_OFF.test(abnormal)) {
    throw billed(
      'cut-off',
      'The reply was cut off by the token limit. Raise max_completion_tokens under `request` in the case file, or the context size of the server.',
    );
  }
  if (FILTERED.test(abnormal))
    throw billed('rejected-request', "The provider's content filter withheld the reply. Reword the case.");
  if (abnormal) throw billed('server', `${server} did not finish the reply (${quoted}). Try again later.`);
  if (reply.calls.length === 0 && endings.some((ending) => CALLED.test(ending)))
    throw billed('bad-reply', `${server} says that the model called a tool, and sent no call. Look at its log.`);
  // Some servers never give a reason. Silence is the model's only if the provider says so.
  if (endings.length === 0 && reply.calls.length === 0 && reply.text.trim() === '')
    throw billed('bad-reply', `${server} sent an empty reply, and did not say why it ended. Look at its log.`);
  return { ...reply, raw };
}
