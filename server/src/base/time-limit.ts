import { createContext, Script } from 'node:vm';

const FIRST_LIMIT_MS = 400;
const LEAST_LIMIT_MS = 20;
/** How many tasks may run away before the event loop turns. Later ones are not even started. */
const MAX_RUNAWAYS = 30;

let sandbox: { context: { task?: () => unknown }; script: Script } | undefined;
let runaways = 0;

/**
 * The result of a task whose length the user's input decides, or undefined if it runs away. Each runaway halves the
 * limit for those that follow, so that a file full of them costs little more than one.
 */
export function withinTimeLimit<T>(task: () => T): T | undefined {
  if (runaways >= MAX_RUNAWAYS) return undefined;
  sandbox ??= { context: createContext(), script: new Script('task()') };
  sandbox.context.task = task;
  try {
    const timeout = Math.max(LEAST_LIMIT_MS, FIRST_LIMIT_MS >> runaways);
    return sandbox.script.runInContext(sandbox.context, { timeout }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    if (runaways++ === 0) setImmediate(() => (runaways = 0));
    return undefined;
  }
}
