import { plural } from '../../base/text';
import { ModelFault } from '../../models/fault';
import type { ModelRequest, Reply, Usage } from '../../models/model';
import { costOf, expectedUsage, type Price } from './cost';

export interface Caps {
  requests?: number;
  /** In US dollars. */
  cost?: number;
}

/** What one command may send, over all its models. Every attempt counts, and a cache hit does not. */
export class Budget {
  private requests = 0;
  /** Includes what is set aside for the requests under way. */
  private cost = 0;
  private readonly dearest = new Map<Price, number>();

  constructor(private readonly caps: Caps = {}) {}

  /** Sends, or throws a `budget` fault if that could pass a cap. */
  async spend(request: ModelRequest, price: Price | undefined, send: () => Promise<Reply>): Promise<Reply> {
    const { requests = Infinity, cost: cap } = this.caps;
    if (this.requests >= requests) throw spent(plural(requests, 'request'), '--max-requests', 'requests');
    if (cap === undefined || !price) {
      this.requests++;
      return send();
    }

    const setAside = Math.max(costOf(expectedUsage(request), price) ?? 0, this.dearest.get(price) ?? 0);
    if (this.cost + setAside > cap) throw spent(`$${cap}`, '--max-cost', 'cost');
    this.requests++;
    this.cost += setAside;
    const charge = (usage: Usage): void => {
      const cost = costOf(usage, price) ?? 0;
      this.dearest.set(price, Math.max(cost, costOnMiss(usage, price), this.dearest.get(price) ?? 0));
      this.cost += cost - setAside;
    };
    try {
      const reply = await send();
      charge(reply.usage ?? expectedUsage(request, reply));
      return reply;
    } catch (error) {
      // A reply that was cut off or came too late is billed all the same.
      const fault = error instanceof ModelFault ? error : undefined;
      if (fault?.usage) charge(fault.usage);
      else if (fault?.cause !== 'cut-off' && fault?.cause !== 'timeout') this.cost -= setAside;
      throw error;
    }
  }
}

/** A prompt cache may expire at any time, and what was read from it is then written again. */
function costOnMiss(usage: Usage, price: Price): number {
  if (!usage.cachedInput) return 0;
  const { input, output, cachedInput, cacheWrite = 0 } = usage;
  return costOf({ input, output, cacheWrite: cacheWrite + cachedInput }, price) ?? 0;
}

function spent(cap: string, flag: string, key: keyof Caps): ModelFault {
  return new ModelFault(
    'budget',
    `One more request would pass the cap of ${cap}. Raise \`budget.${key}\` in toolgauge.json, or ${flag}.`,
  );
}
