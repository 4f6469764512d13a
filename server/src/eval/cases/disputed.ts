import type * as z from 'zod';
import { replaceText } from '../../base/files';
import { checked, edited } from '../../base/syntax/extend';
import { readFromDisk, type SourceFile } from '../../base/syntax/source';
import { parseTyped, valueOrThrow } from '../../base/syntax/typed';

type Listing<Key extends string> = Partial<Record<Key, { id: string; disputed?: boolean | string }[] | null>>;

/** Marks entries of the list under `key`, in a case file or a scenario file. One that the user has settled stays so. */
export function withDisputes<Key extends string>(
  source: SourceFile,
  format: z.ZodType<Listing<NoInfer<Key>>>,
  key: Key,
  reasons: ReadonlyMap<string, string | true>,
): SourceFile {
  const entries = valueOrThrow(parseTyped(source, format))[key] ?? [];
  const edits = entries.flatMap(({ id, disputed }, index) => {
    const value = reasons.get(id);
    return value !== undefined && disputed === undefined ? [{ set: [key, index, 'disputed'], value }] : [];
  });
  return edits.length > 0 ? checked(edited(source, edits), format) : source;
}

/** The same on disk, with no reason given. */
export function markDisputed<Key extends string>(
  path: string,
  format: z.ZodType<Listing<NoInfer<Key>>>,
  key: Key,
  ids: readonly string[],
): void {
  if (ids.length === 0) return;
  const source = readFromDisk(path);
  const marked = withDisputes(source, format, key, new Map(ids.map((id) => [id, true])));
  if (marked !== source) replaceText(path, marked.text);
}
