import { InputError } from '../../base/errors';
import type { Config } from '../../config/config';
import { CONFIG_FILE, type Project } from '../../config/project';
import { type Model, type ModelChoice } from '../../models/model';
import { openModel, type OpenOptions } from '../../models/open';
import { Budget } from '../runner/budget';
import { ReplyCache, type CacheMode } from '../runner/cache';
import type { Price } from '../runner/cost';
import { Dispatcher } from '../runner/dispatcher';
import type { Listener } from './events';

export interface Connection extends Pick<OpenOptions, 'editor'> {
  /** Brings the cache, the prices and the budget. */
  project: Project;
  signal: AbortSignal;
  listen: Listener;
  concurrency?: number;
  cache?: CacheMode;
  /** Overrides the project's. */
  budget?: Config['budget'];
}

export function priceOf({ config: { prices = {} } }: Project, model: Model, choice: ModelChoice): Price | undefined {
  return prices[model.id] ?? prices[choice.model];
}

export function budgetOf({ project, budget }: Pick<Connection, 'project' | 'budget'>): NonNullable<Config['budget']> {
  const { budget: configured } = project.config;
  const { requests = configured?.requests, cost = configured?.cost, timeout = configured?.timeout } = budget ?? {};
  return { requests, cost, timeout };
}

export function checkPriced({ id }: Model, price: Price | undefined, cap: number | undefined): void {
  if (cap === undefined || price) return;
  throw new InputError(
    `A cap on cost needs the price of ${id}. Add it to ${CONFIG_FILE}, in US dollars per million tokens: "prices": {${JSON.stringify(id)}: {"input": …, "output": …}}.`,
  );
}

/** Opens each model on first use and once, and closes them all when `work` ends. Opening one sends nothing. */
export async function withModels<T>(
  connection: Connection,
  work: (dispatcherFor: (choice: ModelChoice) => Promise<Dispatcher>) => Promise<T>,
): Promise<T> {
  const { project, signal, listen, concurrency, cache = 'use', editor } = connection;
  const { requests, cost, timeout } = budgetOf(connection);
  const budget = new Budget({ requests, cost });
  const opened = new Map<string, Dispatcher>();
  try {
    return await work(async (choice) => {
      const known = opened.get(choice.model);
      if (known) return known;
      const model = await openModel(
        { ...choice, timeoutSeconds: timeout },
        { env: process.env, editor, onProgress: (progress) => listen({ type: 'progress', progress }) },
      );
      const price = priceOf(project, model, choice);
      checkPriced(model, price, cost);
      const dispatcher = new Dispatcher(model, signal, {
        concurrency,
        budget,
        price,
        onWait: (message) => listen({ type: 'progress', progress: { phase: 'run', message } }),
        onRetry: ({ message }) =>
          listen({ type: 'retry', message: `Sending a request to ${model.id} again. ${message}` }),
        cache: cache === 'off' ? undefined : new ReplyCache(project.root, model.fingerprint, cache),
      });
      opened.set(choice.model, dispatcher);
      return dispatcher;
    });
  } finally {
    for (const { model } of opened.values()) await model.close();
  }
}
