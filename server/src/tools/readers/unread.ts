import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { InputError } from '../../base/errors';
import { decodeLoosely, isSpecial, MAX_FILE_BYTES } from '../../base/files';
import { isSource, languageOf, SourceFile } from '../../base/syntax/source';
import { looksLikeToolFile, mayHoldTools } from './candidate';
import type { ToolFile } from '../toolset';

/** Stands for a file or folder that may hold tools, so that it is reported as a syntax error would be. */
export function unreadFile(path: string, { message }: InputError): ToolFile {
  const advice = 'If it holds no tools, add it to `ignore` in toolgauge.json.';
  return {
    source: new SourceFile(path, ''),
    tools: [],
    problems: [{ offset: 0, length: 0, message: `${message} ${advice}` }],
  };
}

/** Whatever its size or encoding, as much as shows the keys of a tool. */
function glimpseOf(path: string): string {
  const stats = statSync(path);
  if (isSpecial(stats) || stats.isDirectory()) return '';
  const bytes = Buffer.alloc(Math.min(stats.size, MAX_FILE_BYTES));
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, bytes);
  } finally {
    closeSync(descriptor);
  }
  return decodeLoosely(bytes).replaceAll('\0', '');
}

/** For a file that a search found and could not read. Undefined if it is gone, or shows no sign of tools. */
export function unreadToolFile(path: string, error: InputError): ToolFile | undefined {
  try {
    const [text, language] = [glimpseOf(path), languageOf(path)];
    if (!(isSource(language) ? mayHoldTools(text, language) : looksLikeToolFile(text))) return undefined;
  } catch (fault) {
    if (['ENOENT', 'ENOTDIR'].includes((fault as NodeJS.ErrnoException).code ?? '')) return undefined;
  }
  return unreadFile(path, error);
}

/** A toolset is offered whole or not at all, so a file that is too broken to show its tools stops the work. */
export function checkAllRead(files: readonly ToolFile[]): void {
  for (const { source, tools, problems } of files)
    if (tools.length === 0 && problems[0]) throw source.errorAt(problems[0], problems[0].message);
}
