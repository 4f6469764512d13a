import { InputError, unlessInputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { code, escapeRegExp } from '../../base/text';
import { isCode, languageOf, type SourceFile, type Span } from '../../base/syntax/source';
import { editTool } from '../../tools/editing/edit';
import { locate, placeName } from '../../tools/locate';
import type { ToolFile } from '../../tools/toolset';
import { searchableHome } from '../pairing';
import type { Workspace } from '../workspace';
import type { Reference } from './reference';
import type { Respelling } from './respelling';

const THEN_CASES = 'Rename it in the code, and a quick fix in the case file then updates the cases.';
const TOOL_NAME = /(?:\b|\btool_?)name\s*\)?\s*$/i;

/** Only a name that is one string can change: any other is also a variable, which its own language has to follow. */
export function checkRenamableInCode({ tool, target }: Reference): void {
  const { name } = tool.spec;
  if (target) {
    throw new InputError(
      `${code(target.name ?? '')} is declared in ${displayPath(tool.list.source.path)}, where its handler uses it too. ${THEN_CASES}`,
    );
  }
  const place = locate(tool, ['name']);
  const written = place.source.text.slice(place.span.offset, place.span.offset + place.span.length);
  const isLiteral = ['"', "'", '`'].some((quote) => written === quote + name + quote);
  if (!isLiteral || !editTool(tool, [{ set: ['name'], value: name }]))
    throw new InputError(`The name ${code(name)} is not written as one string, at ${placeName(place)}. ${THEN_CASES}`);
}

/** Whether a string after this text is how a handler picks its tool: `name == "a"`, or a `case "a"` of a name. */
function isDispatch(before: string): boolean {
  const [, compared] = /(.{0,40}?)[!=]==?\s*$/s.exec(before.slice(-60)) ?? [];
  if (compared !== undefined) return TOOL_NAME.test(compared);
  if (!/\bcase\s*$/.test(before.slice(-60))) return false;
  const subject = [...before.matchAll(/\bswitch\s*\(([^\n{]{0,200})\{|^[ \t]*match\s([^\n]{0,200}):/gm)].at(-1);
  return TOOL_NAME.test(subject?.[1] ?? subject?.[2] ?? '');
}

/** A handler that still waits for the old name would break the tool, and any other use of the string may be one. */
export function renameInHandlers(respelling: Respelling, sources: readonly SourceFile[]): void {
  const { from } = respelling;
  const unclear = (source: SourceFile, span: Span): InputError =>
    new InputError(
      `${code(from)} is also written at ${placeName({ source, span })}, and may or may not mean the tool there. ${THEN_CASES}`,
    );
  const asKey = new RegExp(`(?<=[{,]\\s{0,80})${escapeRegExp(from)}(?=\\s*[:(,}])`);
  for (const source of sources) {
    // A table of handlers, as in `{ search: … }`.
    const key = source.path.endsWith('.py') ? null : asKey.exec(source.text);
    if (key && !respelling.changes(source, { offset: key.index }))
      throw unclear(source, { offset: key.index, length: from.length });
    for (const quoted of [`"${from}"`, `'${from}'`]) {
      for (let offset = source.text.indexOf(quoted); offset >= 0; offset = source.text.indexOf(quoted, offset + 1)) {
        const span = { offset, length: quoted.length };
        if (respelling.changes(source, span) || respelling.changes(source, { offset: offset + 1 })) continue;
        if (!isDispatch(source.text.slice(0, offset))) throw unclear(source, span);
        respelling.token(source, { type: 'string', ...span, value: from });
      }
    }
  }
}

/** The package's code that has no tools of its own may still hold the handler. */
export async function renameInOtherCode(
  respelling: Respelling,
  workspace: Workspace,
  path: string,
  done: readonly SourceFile[],
): Promise<void> {
  const { from } = respelling;
  const home = searchableHome(workspace, path);
  if (home === undefined) return;
  const paths: string[] = [];
  const read = async (each: string): Promise<ToolFile | undefined> => {
    const file = await workspace.files.find(each);
    if (!file && isCode(languageOf(each)) && !done.some((source) => source.path === each)) paths.push(each);
    return file;
  };
  await workspace.host.toolFilesIn(home, read, workspace.files.importers);
  const name = escapeRegExp(from);
  const uses = new RegExp(`(["'])${name}\\1|(?<=[{,]\\s{0,80})${name}(?=\\s*[:(,}])`, 'g');
  for (const each of paths) {
    const source = unlessInputError(() => workspace.read(each));
    if (!source) {
      respelling.doubts.add(displayPath(each));
      continue;
    }
    for (const { 0: text, 1: quote, index: offset } of source.text.includes(from) ? source.text.matchAll(uses) : []) {
      const span = { offset, length: text.length };
      // Away from the tools, an ordinary word may well be the name of something else.
      if (quote && /[_-]|[a-z][A-Z]/.test(from) && isDispatch(source.text.slice(0, offset)))
        respelling.token(source, { type: 'string', ...span, value: from });
      else if (!respelling.changes(source, span) && !respelling.changes(source, { offset: offset + 1 }))
        respelling.doubts.add(placeName({ source, span }));
    }
  }
}
