import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ModelFault, type FaultCause } from '../../models/fault';
import type { Model, ModelRequest, Progress, Usage } from '../../models/model';
import { totalUsage } from '../results/usage';
import { Budget } from './budget';
import type { ReplyCache, Timed } from './cache';
import { priced, type Price } from './cost';
import { Throttle } from './throttle';

/** A fault is tried longer once others have been seen to pass: at 30% of faults, 12 attempts lose 1 in 2 million. */
const ATTEMPTS = { timeout: 2, usual: 6, firstLimit: 10, passing: 12 };
const FIRST_DELAY_MS = 100;
const MAX_DELAY_MS = 15_000;
const MIN_TOLD_DELAY_MS = 3000;
const MAX_RETRY_AFTER_MS = 5 * 60_000;
/** This many requests in a row that come to nothing mean that the next will too. */
const MAX_LOSSES = { beforeAnAnswer: 3, after: 50 };

interface DispatchOptions {
  concurrency?: number;
  budget?: Budget;
  cache?: ReplyCache;
  price?: Price;
  /** Told of each wait that is long enough to look like a hang. */
  onWait?: (message: string) => void;
  /** Told when a request is to be sent again, once for each cause. */
  onRetry?: (fault: ModelFault) => void;
}

/** The one way to a model, for drafts and trials alike: it schedules, retries, and stops on a fault that will not pass. */
export class Dispatcher {
  readonly cache?: ReplyCache;
  readonly price?: Price;
  readonly concurrency: number;
  private readonly budget: Budget;
  private readonly throttle: Throttle;
  private readonly retriedCauses = new Set<FaultCause>();
  private readonly halt = new AbortController();
  readonly signal: AbortSignal;
  private isAnswering = false;
  private hasRecovered = false;
  private losses = 0;
  private meter?: (Usage | undefined)[];

  constructor(
    readonly model: Model,
    cancel: AbortSignal,
    private readonly options: DispatchOptions = {},
  ) {
    const { concurrency = model.concurrency, budget = new Budget(), cache, price } = options;
    this.cache = cache;
    this.price = price;
    this.concurrency = concurrency;
    this.budget = budget;
    this.throttle = new Throttle(concurrency);
    this.signal = AbortSignal.any([cancel, this.halt.signal]);
    setMaxListeners(0, this.signal);
  }

  /** Works through `items` in order, several at once. Rejects with the fault or the cancellation that stopped it. */
  async forEach<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
    const pending = items.toReversed();
    let spent: ModelFault | undefined;
    const worker = async (isDone = (): boolean => false): Promise<void> => {
      while (pending.length > 0 && !this.signal.aborted && !spent && !isDone()) {
        // Neighbours are alike, so after a loss only an item from elsewhere tells whether the model answers at all.
        const share = this.isAnswering ? 1 : 1 / (1 + this.losses);
        const [item] = pending.splice(Math.ceil(pending.length * share) - 1, 1);
        await work(item as T).catch((error: unknown) => {
          // The requests under way are paid for, so a spent budget lets them end.
          if (error instanceof ModelFault && error.cause === 'budget') spent = error;
          else this.halt.abort(error);
        });
      }
    };
    // Until the model has answered once, go one by one: a wrong key then costs one request.
    await worker(() => this.isAnswering);
    await Promise.all(Array.from({ length: this.concurrency }, () => worker()));
    this.signal.throwIfAborted();
    if (spent) throw spent;
  }

  /** `forEach`, with a report at the start and after each item. With no items it says nothing. */
  async forEachCounted<T>(
    items: readonly T[],
    task: Pick<Progress, 'phase' | 'message'>,
    onProgress: (progress: Progress) => void,
    work: (item: T) => Promise<void>,
  ): Promise<void> {
    let done = 0;
    const report = (): void => onProgress({ ...task, done, total: items.length });
    if (items.length > 0) report();
    await this.forEach(items, async (item) => {
      await work(item);
      done++;
      report();
    });
  }

  /**
   * The reply, or the fault that cost this one request its reply. Rejects when all work must stop. Only a request with
   * a `repeat` number is cached, under that number.
   */
  async ask(request: ModelRequest, repeat?: number): Promise<Timed | ModelFault> {
    const send = (): Promise<Timed | ModelFault> => this.sendWithRetries(request);
    const answer = await (this.cache && repeat !== undefined ? this.cache.answer(request, repeat, send) : send());
    if (!(answer instanceof ModelFault)) this.meter?.push(priced(answer.reply.usage, this.price));
    return answer;
  }

  /** The result of work that has the model to itself, and what its replies took. */
  async metered<T>(work: () => Promise<T>): Promise<[T, Usage | undefined]> {
    const meter: (Usage | undefined)[] = (this.meter = []);
    try {
      return [await work(), totalUsage(meter)];
    } finally {
      this.meter = undefined;
    }
  }

  private async sendWithRetries(request: ModelRequest): Promise<Timed | ModelFault> {
    for (let attempt = 1; ; attempt++) {
      try {
        const timed = await this.throttle.run(() => this.send(request), this.signal);
        this.isAnswering = true;
        this.hasRecovered ||= attempt > 1;
        this.losses = 0;
        return timed;
      } catch (error) {
        if (!(error instanceof ModelFault)) throw error;
        const backOff = Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** (attempt - 1)) * (1 - Math.random() / 4);
        const delay = Math.max(error.retryAfterMs ?? 0, backOff);
        if (delay > MAX_RETRY_AFTER_MS) {
          const wait = `It asks for a wait of ${Math.round(delay / 60_000)} minutes.`;
          throw new ModelFault(error.cause, `${error.message} ${wait}`);
        }
        if (attempt >= this.attemptsFor(error)) return this.giveUp(error);
        if (!this.retriedCauses.has(error.cause)) this.options.onRetry?.(error);
        this.retriedCauses.add(error.cause);
        if (delay >= MIN_TOLD_DELAY_MS) this.options.onWait?.(`Waiting to try ${this.model.id} again (${error.cause})`);
        await sleep(delay, undefined, { signal: this.signal });
      }
    }
  }

  private async send(request: ModelRequest): Promise<Timed> {
    this.signal.throwIfAborted();
    const started = performance.now();
    const reply = await this.budget.spend(request, this.price, () => this.model.complete(request, this.signal));
    return { reply, latencyMs: Math.round(performance.now() - started) };
  }

  private attemptsFor({ cause, response, retryAfterMs }: ModelFault): number {
    // An endpoint that has answered before is more likely restarting than wrong.
    if (cause === 'unreachable') return this.isAnswering ? ATTEMPTS.usual : 1;
    if (response !== 'retry') return 1;
    if (cause === 'timeout') return ATTEMPTS.timeout;
    if (this.hasRecovered) return ATTEMPTS.passing;
    // Most limits are by the minute.
    if (cause !== 'rate-limit' || retryAfterMs !== undefined) return ATTEMPTS.usual;
    return this.isAnswering ? ATTEMPTS.passing : ATTEMPTS.firstLimit;
  }

  private giveUp(fault: ModelFault): ModelFault {
    if (fault.response === 'stop' || (fault.cause === 'rate-limit' && !this.isAnswering)) throw fault;
    if (fault.cause === 'cut-off') this.isAnswering = true;
    // A request that was refused for what it holds shows that the endpoint is up.
    if (fault.response === 'skip' && this.isAnswering) return fault;
    if (++this.losses >= MAX_LOSSES[this.isAnswering ? 'after' : 'beforeAnAnswer']) throw fault;
    return fault;
  }
}
