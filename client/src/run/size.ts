import { dollars } from '../../../server/src/base/text';
import type { Estimate } from '../../../server/src/protocol';

/** A run beyond either of these is not started without asking. */
const LARGE = { requests: 100, tokens: 200_000 };

export function isLarge({ requests, tokens }: Estimate): boolean {
  return requests > LARGE.requests || tokens > LARGE.tokens;
}

/** About as many cases as fit into a run that needs no asking, and half at most. Undefined if there is no fewer. */
export function sampleSize({ cases, requests, tokens }: Estimate): number | undefined {
  const share = Math.min(LARGE.requests / requests, LARGE.tokens / tokens, 1 / 2);
  return cases > 1 ? Math.max(1, Math.floor(cases * share)) : undefined;
}

export function describeCost({
  requests,
  draftRequests,
  cached,
  tokens,
  cost,
  costIfCached,
  mayReview,
}: Estimate): string {
  const drafting = draftRequests > 0 ? ` (${draftRequests.toLocaleString('en')} to draft cases)` : '';
  const rounded = tokens.toLocaleString('en', { maximumSignificantDigits: 2 });
  return [
    `${requests.toLocaleString('en')} ${requests === 1 ? 'request' : 'requests'}${drafting}`,
    requests > 0 && `about ${rounded} tokens`,
    cost !== undefined && `about ${dollars(Number(cost.toPrecision(2)))}`,
    costIfCached !== undefined &&
      `or ${dollars(Number(costIfCached.toPrecision(2)))} if the provider's prompt cache hits`,
    cached > 0 && `with ${cached.toLocaleString('en')} ${cached === 1 ? 'reply' : 'replies'} from the cache`,
    mayReview && 'and a few more requests if there are failures to review',
  ]
    .filter(Boolean)
    .join(', ');
}
