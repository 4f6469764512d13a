import { createContext, Script } from 'node:vm';
import { InputError } from './errors';

/** A check ran out of time. What it was checking is neither right nor wrong. */
export class TooSlow extends InputError {}

/** How often a limit can halve. */
const MAX_HALVINGS = 6;
/** How many limits may be exceeded before the event loop turns. Later tasks are not even started. */
const MAX_EXCEEDED = 30;
const MAX_TRIES = 5;

let sandbox: { context: { task?: () => unknown }; script: Script } | undefined;
/** Since the event loop last turned. */
const exceeded = new Set<TimeLimit>();

/**
 * Bounds the tasks of one pattern or schema, whose length the user's input decides. Each runaway halves the limit, so
 * that a file or a run full of them costs little more than one, while the tasks that end quickly still get done.
 */
export class TimeLimit {
  runaways = 0;

  constructor(private readonly firstMs: number) {}

  /** The result of the task, or undefined if it runs away. */
  run<T>(task: () => T): T | undefined {
    if (exceeded.size >= MAX_EXCEEDED) return undefined;
    sandbox ??= { context: createContext(), script: new Script('task()') };
    const timeout = this.firstMs >> Math.min(MAX_HALVINGS, Math.max(this.runaways, exceeded.size));
    for (let tries = 0, spentMs = 0; tries < MAX_TRIES && spentMs < timeout / 2; tries++) {
      const before = process.cpuUsage();
      sandbox.context.task = task;
      try {
        return sandbox.script.runInContext(sandbox.context, { timeout }) as T;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
        // On a busy machine, the time may have gone to other programs.
        spentMs += process.cpuUsage(before).user / 1000;
      }
    }
    this.runaways++;
    if (exceeded.size === 0) setImmediate(() => exceeded.clear());
    exceeded.add(this);
    return undefined;
  }
}
