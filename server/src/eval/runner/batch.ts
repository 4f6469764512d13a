import { hash } from 'node:crypto';
import { ModelFault } from '../../models/fault';
import { batchLine } from '../../models/http/batch';
import { readProviderError } from '../../models/http/provider-error';
import type { Received } from '../../models/http/client';
import type { Send } from '../../models/http/wire-request';
import type { Model } from '../../models/model';
import type { Trial } from '../conversation/trial';
import { idOf } from '../verdicts/trial-key';
import type { Caps } from './budget';
import { costOf, expectedUsage, type Price } from './cost';
import type { TrialRecord } from '../results/record';
import { runTrial, type ReplySource } from './runner';

const NEVER = new AbortController().signal;

/** By id, each request that has no reply: its line, and what it is likely to cost. */
type Wanted = Map<string, { line: string; cost: number }>;

/**
 * Plays trials against a batch's output, and collects the requests that it leaves unanswered. A request's id is a
 * digest of its trial and its body. So nothing is kept between writing and reading, and a reply to a definition that
 * has changed since is never taken for a reply to the new one.
 */
export class Batch {
  readonly wanted: Wanted = new Map();
  readonly used = new Set<string>();
  /** How many trials have begun, and need a further round. */
  waiting = 0;

  constructor(
    private readonly modelWith: (send: Send) => Model,
    private readonly output: ReadonlyMap<string, Received>,
    private readonly price?: Price,
  ) {}

  /** A trial that needs a further reply errors, and so is neither passed nor failed. */
  async play({ given = [], ...trial }: Trial, offer: number): Promise<TrialRecord> {
    const attempt = async (some: Trial): Promise<[TrialRecord, Wanted]> => {
      const wanted: Wanted = new Map();
      return [await runTrial(some, offer, this.repliesTo(some, wanted)), wanted];
    };
    let [record, wanted] = await attempt(trial);
    // The outputs of earlier rounds may be given again. If they are not, a resumed run has their replies.
    if (record.status === 'errored' && (record.repliesSoFar?.length ?? 0) < given.length)
      [record, wanted] = await attempt({ ...trial, given });
    for (const [id, request] of wanted) this.wanted.set(id, request);
    if (record.error?.cause !== 'unanswered' || !record.repliesSoFar) return record;
    this.waiting++;
    return { ...record, error: { ...record.error, message: `It waits for a further reply. ${record.error.message}` } };
  }

  /** The lines of the wanted requests, as far as the caps allow. An engine sends all that it is given. */
  linesWithin({ requests = Infinity, cost: cap = Infinity }: Caps): string[] {
    let total = 0;
    return [...this.wanted.values()]
      .slice(0, requests)
      .filter(({ cost }) => (total += cost) <= cap)
      .map(({ line }) => line);
  }

  private repliesTo({ key }: Trial, wanted: Wanted): ReplySource {
    let last: { id: string; line: string; received?: Received } | undefined;
    const model = this.modelWith((path, body) => {
      const id = hash('sha256', idOf(key) + body).slice(0, 32);
      const refusal = last?.received;
      const received = this.output.get(id);
      last = { id, line: batchLine(id, path, body), received };
      if (!received) return Promise.reject(unanswered(refusal));
      this.used.add(id);
      return Promise.resolve(received);
    });
    return {
      price: this.price,
      comesInRounds: true,
      ask: async (request) => {
        last = undefined as typeof last;
        try {
          return { reply: await model.complete(request, NEVER) };
        } catch (fault) {
          if (!(fault instanceof ModelFault)) throw fault;
          if (last) wanted.set(last.id, { line: last.line, cost: costOf(expectedUsage(request), this.price) ?? 0 });
          return last?.received && last.received.status >= 300 ? failedRow(fault, last.received) : fault;
        }
      },
    };
  }
}

function unanswered(refusal: Received | undefined): ModelFault {
  return new ModelFault(
    'unanswered',
    refusal
      ? `The engine refused the request (${readProviderError(refusal.body).quote}). The next batch holds it in another form.`
      : "The batch's output has no row for this request.",
  );
}

/** The fault's own advice is about an endpoint, and a batch has none. */
function failedRow({ cause }: ModelFault, { body }: Received): ModelFault {
  return new ModelFault(cause, `The engine failed this request (${readProviderError(body).quote}).`);
}
