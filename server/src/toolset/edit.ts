import type { Path } from '../base/json';
import { textEdits, type Edit, type TextEdit } from '../syntax/edit';
import type { SourceFile } from '../syntax/source';
import { editCode } from './code/places';
import { entryPath } from './locate';
import type { Tool, ToolPath } from './toolset';

/** The changes to a tool's file for edits whose paths are `ToolPath`s. Undefined where they cannot be made safely. */
export function editTool(
  { spec, list, node, code }: Tool,
  edits: readonly Edit[],
): [SourceFile, TextEdit[]] | undefined {
  if (code) return editCode(code, edits);
  const inEntry = (path: ToolPath): Path => (path.length === 0 ? spec.envelope.body : entryPath(spec, path));
  const changes = textEdits(
    list.source,
    node,
    edits.map((edit): Edit => {
      if ('set' in edit) return { ...edit, set: inEntry(edit.set) };
      if ('append' in edit) return { ...edit, append: inEntry(edit.append) };
      return 'rename' in edit
        ? { ...edit, rename: inEntry(edit.rename) }
        : { ...edit, removeFrom: inEntry(edit.removeFrom) };
    }),
  );
  return changes && [list.source, changes];
}
