import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { ModelFault } from '../../models/fault';

/** Keeps requests under a provider's rate limit: a 429 halves how many go at once, and each answer wins a little back. */
export class Throttle {
  private readonly queue: PQueue;
  private window: number;
  private backOffs = 0;
  private resumeAt = 0;

  constructor(private readonly most: number) {
    this.window = most;
    this.queue = new PQueue({ concurrency: most });
  }

  run<T>(send: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.queue.add(async () => {
      while (this.resumeAt > performance.now()) await sleep(this.resumeAt - performance.now(), undefined, { signal });
      const { backOffs } = this;
      try {
        const result = await send();
        this.resize(this.window + 1 / this.window);
        return result;
      } catch (error) {
        if (error instanceof ModelFault && error.cause === 'rate-limit') this.backOff(error, backOffs);
        throw error;
      }
    });
  }

  private backOff({ retryAfterMs = 0 }: ModelFault, backOffsWhenSent: number): void {
    // The limit is the account's, so the wait holds for every request.
    this.resumeAt = Math.max(this.resumeAt, performance.now() + retryAfterMs);
    // Requests that were under way together met the same limit, and halve it once.
    if (backOffsWhenSent < this.backOffs) return;
    this.backOffs++;
    this.resize(this.window / 2);
  }

  private resize(window: number): void {
    this.window = Math.min(this.most, Math.max(1, window));
    this.queue.concurrency = Math.floor(this.window);
  }
}
