import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { ModelFault } from '../models/fault';
import type { Model, ModelRequest, Reply } from '../models/model';

const MAX_ATTEMPTS = 4;
const FIRST_DELAY_MS = 250;
const MAX_DELAY_MS = 60_000;
/** This many requests that come to nothing, before any has been answered, mean that none will be. */
const MAX_FAULTS_BEFORE_A_REPLY = 3;

export interface Timed {
  reply: Reply;
  latencyMs: number;
}

/** The one way to a model, for drafts and trials alike: it schedules, retries, and stops on a fault that will not pass. */
export class Dispatcher {
  private readonly halt = new AbortController();
  private readonly signal: AbortSignal;
  private isAnswering = false;
  private earlyFaults = 0;

  constructor(
    readonly model: Model,
    cancel: AbortSignal,
    private readonly concurrency = model.concurrency,
  ) {
    this.signal = AbortSignal.any([cancel, this.halt.signal]);
    setMaxListeners(0, this.signal);
  }

  /** Works through `items` in order, several at once. Rejects with the fault or the cancellation that stopped it. */
  async forEach<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
    const queue = new PQueue({ concurrency: this.concurrency });
    for (const item of items) {
      // Until the model has answered once, go one by one: a wrong key then costs one request.
      await (this.isAnswering ? queue.onSizeLessThan(1) : queue.onIdle());
      if (this.signal.aborted) break;
      void queue.add(async () => {
        try {
          if (!this.signal.aborted) await work(item);
        } catch (error) {
          this.halt.abort(error);
        }
      });
    }
    await queue.onIdle();
    this.signal.throwIfAborted();
  }

  /** The reply, or the fault that cost this one request its reply. Rejects when all work must stop. */
  async ask(request: ModelRequest): Promise<Timed | ModelFault> {
    for (let attempt = 1; ; attempt++) {
      const started = performance.now();
      try {
        const reply = await this.model.complete(request, this.signal);
        this.isAnswering = true;
        return { reply, latencyMs: Math.round(performance.now() - started) };
      } catch (error) {
        if (!(error instanceof ModelFault)) throw error;
        // An endpoint that has answered before is more likely restarting than wrong.
        const isRetried = error.response === 'retry' || (error.cause === 'unreachable' && this.isAnswering);
        if (!isRetried || attempt === MAX_ATTEMPTS) return this.giveUp(error);
        const delay = error.retryAfterMs ?? FIRST_DELAY_MS * 2 ** (attempt - 1);
        await sleep(Math.min(delay, MAX_DELAY_MS), undefined, { signal: this.signal });
      }
    }
  }

  private giveUp(fault: ModelFault): ModelFault {
    if (fault.cause === 'cut-off') this.isAnswering = true;
    if (fault.response === 'stop' || (!this.isAnswering && ++this.earlyFaults >= MAX_FAULTS_BEFORE_A_REPLY))
      throw fault;
    return fault;
  }
}
