import { toPointer, type Path } from '../../base/json';
import { textEdits, type Edit, type TextEdit } from '../../base/syntax/edit';
import type { SourceFile } from '../../base/syntax/source';
import { entryPath } from '../locate';
import type { CodeOrigins, Tool, ToolPath, ToolSpec } from '../toolset';

/** An edit whose paths are `ToolPath`s, in the keys of the tool's envelope. The entry lies at `prefix`. */
export function inEntry(spec: ToolSpec, edit: Edit, prefix: Path = []): Edit {
  const at = (path: ToolPath): Path => [...prefix, ...(path.length === 0 ? spec.envelope.body : entryPath(spec, path))];
  if ('set' in edit) return { ...edit, set: at(edit.set) };
  if ('append' in edit) return { ...edit, append: at(edit.append) };
  return 'rename' in edit ? { ...edit, rename: at(edit.rename) } : { ...edit, removeFrom: at(edit.removeFrom) };
}

/** The changes to a tool's file for edits whose paths are `ToolPath`s. Undefined where they cannot be made safely. */
export function editTool(
  { spec, list, node, code, found }: Tool,
  edits: readonly Edit[],
): [SourceFile, TextEdit[]] | undefined {
  if (found) return undefined;
  if (code) return editCode(code, edits);
  const changes = textEdits(
    list.source,
    node,
    edits.map((edit) => inEntry(spec, edit)),
  );
  return changes && [list.source, changes];
}

/** Code can be given a new value where its reader knows a safe way. Nothing else is edited. */
function editCode({ origins }: CodeOrigins, [edit, ...others]: readonly Edit[]): [SourceFile, TextEdit[]] | undefined {
  if (!edit || others.length > 0 || !('set' in edit)) return undefined;
  const own = origins.get(toPointer(edit.set));
  const origin = own ?? origins.get(toPointer(edit.set.slice(0, -1)));
  const changes = own ? own.set?.(edit.value) : origin?.add?.(String(edit.set.at(-1)), edit.value);
  return origin && changes && [origin.value.source, changes];
}
