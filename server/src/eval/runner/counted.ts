import type { Progress } from '../../models/model';
import type { Dispatcher } from './dispatcher';

/** `dispatcher.forEach`, with a report at the start and after each item. With no items it says nothing. */
export async function forEachCounted<T>(
  dispatcher: Dispatcher,
  items: readonly T[],
  task: Pick<Progress, 'phase' | 'message'>,
  onProgress: (progress: Progress) => void,
  work: (item: T) => Promise<void>,
): Promise<void> {
  let done = 0;
  const report = (): void => onProgress({ ...task, done, total: items.length });
  if (items.length > 0) report();
  await dispatcher.forEach(items, async (item) => {
    await work(item);
    done++;
    report();
  });
}
