import type { ModelChoice } from '../models/model';
import { openModel } from '../models/open';
import { Dispatcher } from '../run/dispatcher';
import type { Listener } from './events';

export interface Connection {
  signal: AbortSignal;
  listen: Listener;
  concurrency?: number;
}

/** Opens each model on first use and once, and closes them all when `work` ends. */
export async function withModels<T>(
  { signal, listen, concurrency }: Connection,
  work: (dispatcherFor: (choice: ModelChoice) => Promise<Dispatcher>) => Promise<T>,
): Promise<T> {
  const opened = new Map<string, Dispatcher>();
  try {
    return await work(async (choice) => {
      const known = opened.get(choice.model);
      if (known) return known;
      const model = await openModel(choice, {
        env: process.env,
        onProgress: (progress) => listen({ type: 'progress', progress }),
      });
      const dispatcher = new Dispatcher(model, signal, concurrency);
      opened.set(choice.model, dispatcher);
      return dispatcher;
    });
  } finally {
    for (const { model } of opened.values()) await model.close();
  }
}
