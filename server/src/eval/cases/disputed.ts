import type * as z from 'zod';
import { replaceText } from '../../base/files';
import { checked, edited } from '../../base/syntax/extend';
import { readFromDisk } from '../../base/syntax/source';
import { parseTyped, valueOrThrow } from '../../base/syntax/typed';

type Listing<Key extends string> = Partial<Record<Key, { id: string; disputed?: boolean | string }[] | null>>;

/** Marks these entries of the list under `key`, in a case file or a scenario file. */
export function markDisputed<Key extends string>(
  path: string,
  format: z.ZodType<Listing<NoInfer<Key>>>,
  key: Key,
  ids: readonly string[],
): void {
  if (ids.length === 0) return;
  const source = readFromDisk(path);
  const entries = valueOrThrow(parseTyped(source, format))[key] ?? [];
  const edits = entries.flatMap(({ id, disputed }, index) =>
    ids.includes(id) && !disputed ? [{ set: [key, index, 'disputed'], value: true }] : [],
  );
  if (edits.length > 0) replaceText(path, checked(edited(source, edits), format).text);
}
