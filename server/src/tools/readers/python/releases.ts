import { basename, dirname, join } from 'node:path';
import type { SourceFile } from '../../../base/syntax/source';
import type { CodeContext } from '../code/extraction';

const MAX_PROJECT_DEPTH = 8;
const PINNING_FILES = ['uv.lock', 'poetry.lock', 'requirements.txt', 'pyproject.toml'];
const PIN =
  /^name = "fastmcp"\r?\nversion = "([\d.]+)|\bfastmcp(?:\[[\w, ]*\])? *(?:[>!]=? *[\d.]+ *, *)?(==|~=|<|= "\^) *([\d.]+)/m;
const FIRST_TO_READ_DOCSTRINGS = '3.2.4';

/** Whether the project holds FastMCP to a release that does not yet read `Args:` from docstrings. */
export function usesEarlyFastMcp({ path }: SourceFile, context: CodeContext): boolean {
  for (let depth = 0, folder = dirname(path); depth < MAX_PROJECT_DEPTH; depth++, folder = dirname(folder)) {
    if (basename(folder) === 'site-packages' && context.load(join(folder, 'fastmcp/__init__.py'))) {
      return !context.load(join(folder, 'fastmcp/utilities/docstring_parsing.py'));
    }
    const files = PINNING_FILES.flatMap((name) => context.load(join(folder, name)) ?? []);
    if (files.length === 0) continue;
    const [, locked, operator, bound] = files.map(({ text }) => PIN.exec(text)).find(Boolean) ?? [];
    const order = (locked ?? bound)?.localeCompare(FIRST_TO_READ_DOCSTRINGS, 'en', { numeric: true });
    return order !== undefined && (order < 0 || (order === 0 && operator === '<'));
  }
  return false;
}
