import { InputError } from '../../base/errors';
import { isOnDisk } from '../../base/files';
import { isSameJson } from '../../base/json';
import { code } from '../../base/text';
import type { TextEdit } from '../../base/syntax/edit';
import type { SourceFile, SourceReader } from '../../base/syntax/source';
import { editTool } from '../../tools/editing/edit';
import { locate, placeName } from '../../tools/locate';
import { definitionOf } from '../../tools/portable';
import { ToolReader } from '../../tools/readers/read';
import { sharedConstant } from '../../tools/editing/shared-constant';
import type { Tool, ToolFile } from '../../tools/toolset';
import { changed, objectionToWrite, rereadFiles, type FileChange } from '../../tools/editing/write';
import { editedSpec } from './edits';
import { checkUnchanged, toolNamed, type ImproveTask, type ToolsWithCases } from './task';
import type { Candidate, Improvement, SetEdit } from '../results/improvement';

/** The one stretch of a text that differs in another. It splits no line, and so no character or line break either. */
function changeBetween(before: string, after: string): TextEdit {
  const [old, now] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return {
    offset: old.slice(0, head).join('').length,
    length: old.slice(head, old.length - tail).join('').length,
    text: now.slice(head, now.length - tail).join(''),
  };
}

function placeOf({ set }: SetEdit): string {
  return set.length === 1 ? 'The description' : `The ${code(set.at(-1) ?? '')} of ${code(set.at(-2) ?? '')}`;
}

/** The changes to the source that make these edits and no others, or why there are none. Writes nothing. */
export function sourceChanges(
  { subject, tool, read }: Pick<ImproveTask, 'subject' | 'tool' | 'read'>,
  edits: readonly SetEdit[],
): FileChange[] | string {
  if (!isOnDisk(tool.list.source.path))
    return "The definition comes from a server. Make the edit in the server's code.";
  if (tool.found) return `The definition is written at ${placeName(locate(tool, ['name']))}. Make the edit by hand.`;
  const paths = new Set([tool.list, ...subject.toolset.files].map(({ source }) => source.path).filter(isOnDisk));
  const edited = new Map<string, SourceFile>();
  const readEdited: SourceReader = (path) => edited.get(path) ?? read(path);
  const ownIn = (files: readonly ToolFile[]): Tool | undefined =>
    files.flatMap(({ tools }) => tools).find(({ spec }) => spec.name === tool.spec.name);

  const before = [...paths].map((path) => new ToolReader().read(read(path), read));
  let after = before;
  let shared: string | undefined;
  // One at a time, since two edits may fall in one docstring.
  for (const edit of edits) {
    const own = ownIn(after);
    const change = own && editTool(own, [edit]);
    if (!own || !change) return `${placeOf(edit)} cannot be set safely in this source. Make the edit by hand.`;
    shared ??= sharedConstant(own, edit.set, readEdited);
    edited.set(change[0].path, changed(change));
    after = rereadFiles(before, [...edited.values()], read);
  }

  const objection = objectionToWrite([{ tool: ownIn(before) ?? tool, edits }], before, after);
  if (objection !== undefined) return `${objection} Make the edit by hand.`;
  if (shared !== undefined) return `The edit would rewrite ${shared}. Make the edit by hand.`;
  return [...edited].map(([path, { text }]) => {
    const source = read(path);
    return [source, [changeBetween(source.text, text)]];
  });
}

/** For a candidate that the user accepts. Throws an `InputError` unless the result is what was tried. */
export function acceptedChanges(
  subject: ToolsWithCases,
  read: SourceReader,
  tested: Improvement['original'],
  { edits, definition, siblings }: Pick<Candidate, 'edits' | 'definition' | 'siblings'>,
): FileChange[] {
  checkUnchanged(subject, tested, { siblings });
  const { tool } = toolNamed(subject, tested.name);
  if (!isSameJson(definitionOf(editedSpec(tool.spec, edits)), definition))
    throw new InputError('These edits do not give the definition that was tried.');
  const changes = sourceChanges({ subject, tool, read }, edits);
  if (typeof changes === 'string') throw new InputError(changes);
  return changes;
}
