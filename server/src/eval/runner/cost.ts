import { memoize } from '../../base/collections';
import type { ModelRequest, Reply, Usage } from '../../models/model';
import { estimateTokens } from '../../tools/tokens';

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
}

const TOKENS_PER_CALL = 50;

const toolTokens = memoize((tools: ModelRequest['tools']) => estimateTokens(JSON.stringify(tools)));

/** A guess, for before a request is sent and for providers that report no usage. */
export function expectedUsage({ system = '', messages, tools }: ModelRequest, reply?: Reply): Usage {
  return {
    input: estimateTokens(system + JSON.stringify(messages)) + toolTokens(tools),
    output: reply ? estimateTokens(reply.text + JSON.stringify(reply.calls)) : TOKENS_PER_CALL,
  };
}

export function costOf({ input, output, cost }: Usage, price: Price | undefined): number | undefined {
  return cost ?? (price && (input * price.input + output * price.output) / 1e6);
}

export function addUsage(sum: Usage | undefined, more: Usage | undefined): Usage | undefined {
  if (!sum || !more) return sum ?? more;
  const cost = (sum.cost ?? more.cost) === undefined ? undefined : (sum.cost ?? 0) + (more.cost ?? 0);
  return { input: sum.input + more.input, output: sum.output + more.output, cost };
}
