import { resolve } from 'node:path';
import { InputError } from '../../server/src/base/errors';
import { SourceFile } from '../../server/src/base/syntax/source';
import type { Extractor } from '../../server/src/tools/readers/code/extraction';
import { loadParser, withCode } from '../../server/src/tools/readers/code/parser';

/** The tools of the first of these files, which may import the others. Nothing is on disk. */
export async function extract(extractor: Extractor, files: Record<string, string>) {
  for (const language of ['typescript', 'tsx', 'python'] as const) await loadParser(language);
  const sources = new Map(
    Object.entries(files).map(([name, text]) => [
      resolve('/project', name),
      new SourceFile(resolve('/project', name), text),
    ]),
  );
  const read = (path: string) => {
    if (!sources.has(path)) throw new InputError(`There is no ${path}.`);
    return sources.get(path)!;
  };
  return withCode(read, (context) => extractor([...sources.values()][0], context));
}
