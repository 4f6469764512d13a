import { memoize } from '../../base/collections';
import type { ModelRequest, Reply, Usage } from '../../models/model';
import { withoutMcpOutput } from '../../tools/definition';
import { estimateTokens } from '../../tools/tokens';

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  /** For input that the provider read from its prompt cache. Without it, no discount is assumed. */
  cachedInput?: number;
  cacheWrite?: number;
}

/** What Anthropic charges to keep a prompt for five minutes, against plain input. */
const WRITE_PREMIUM = 1.25;

const TOKENS_PER_CALL = 50;

const toolTokens = memoize((tools: ModelRequest['tools']) =>
  estimateTokens(JSON.stringify(tools.map(withoutMcpOutput))),
);

/** A guess, for before a request is sent and for providers that report no usage. */
export function expectedUsage({ system = '', messages, tools }: ModelRequest, reply?: Reply): Usage {
  return {
    input: estimateTokens(system + JSON.stringify(messages)) + toolTokens(tools),
    output: reply ? estimateTokens(reply.text + JSON.stringify(reply.calls)) : TOKENS_PER_CALL,
  };
}

/** The tools and the system prompt, which a provider's prompt cache can hold from one request to the next. */
export function prefixTokens({ system = '', tools }: ModelRequest): number {
  return estimateTokens(system) + toolTokens(tools);
}

export function costOf(usage: Usage, price: Price | undefined): number | undefined {
  if (usage.cost !== undefined || !price) return usage.cost;
  const { input, output, cachedInput = 0, cacheWrite = 0 } = usage;
  const fresh = Math.max(0, input - cachedInput - cacheWrite) * price.input;
  const read = cachedInput * (price.cachedInput ?? price.input);
  const written = cacheWrite * (price.cacheWrite ?? price.input * WRITE_PREMIUM);
  return (fresh + read + written + output * price.output) / 1e6;
}

export function priced(usage: Usage | undefined, price: Price | undefined): Usage | undefined {
  return usage && { ...usage, cost: costOf(usage, price) };
}
