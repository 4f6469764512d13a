import { InputError } from '../base/errors';
import type { PlayOptions } from './run-job';

/** Refuses flags that cannot hold together, before any work is done. */
export function checkUsage({ dryRun, gate, batchOut, batchIn, format = 'text' }: Partial<PlayOptions>): void {
  if (gate && dryRun) throw new InputError('--dry-run judges nothing, so --gate could not pass. Leave one out.');
  if (gate && batchOut !== undefined && !batchIn)
    throw new InputError('--batch-out judges nothing, so --gate could not pass. Give --gate with --batch-in.');
  if (dryRun && format !== 'text' && format !== 'json')
    throw new InputError(`--dry-run prints text or json, and has no ${format} format.`);
}
