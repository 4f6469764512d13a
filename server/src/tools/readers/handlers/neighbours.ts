import { readdirSync } from 'node:fs';
import { dirname, extname, isAbsolute, join } from 'node:path';
import type { SourceFile } from '../../../base/syntax/source';
import type { CodeContext } from '../code/extraction';

const MAX_FILES_PER_FOLDER = 24;
const MAX_LENGTH = 500_000;
const LIKELY = /handl|dispatch|server|index|main|tool|exec|rout|agent|app|__init__/i;
const NOT_PRODUCT = /(?:^|[._-])(?:tests?|spec|mocks?|d)[._-]/i;

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    // The file is not on disk, or its folder is closed to us: it has no neighbours.
    return [];
  }
}

/**
 * The files that may dispatch the tools of this one. Imports do not lead there, since they run the other way, so these
 * are the likely names in its folder, in the one above, and in a `handlers` folder in either.
 */
export function neighboursOf({ path }: SourceFile, context: CodeContext): SourceFile[] {
  if (!isAbsolute(path)) return [];
  const folders = [dirname(path), dirname(dirname(path))].flatMap((folder) => [folder, join(folder, 'handlers')]);
  return [...new Set(folders)].flatMap((folder) =>
    entriesOf(folder)
      .filter((name) => extname(name) === extname(path) && !NOT_PRODUCT.test(name) && join(folder, name) !== path)
      .filter((name) => folder.endsWith('handlers') || LIKELY.test(name))
      .slice(0, MAX_FILES_PER_FOLDER)
      .flatMap((name) => context.load(join(folder, name)) ?? [])
      .filter(({ text }) => text.length <= MAX_LENGTH),
  );
}
