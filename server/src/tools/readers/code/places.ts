import { isObject, toPointer, valueAt } from '../../../base/json';
import type { Edit, TextEdit } from '../../../base/syntax/edit';
import type { SourceFile } from '../../../base/syntax/source';
import type { Part } from '../../../base/syntax/tree';
import type { CodeOrigins, ToolPath, ToolSpec } from '../../toolset';
import type { Token } from './extraction';

/** The token to mark for a place in a tool. As in JSON, an object or a missing value is marked at the nearest name. */
export function tokenFor({ origins, whole }: CodeOrigins, spec: ToolSpec, path: ToolPath, part: Part): Token {
  const isBlock = path[0] === 'parameters' && isObject(valueAt(spec.parameters, path.slice(1)));
  for (let length = path.length; length > 0; length--) {
    const origin = origins.get(toPointer(path.slice(0, length)));
    if (!origin) continue;
    if (origin.key && (part === 'key' || isBlock || length < path.length)) return origin.key;
    // The schema as a whole is too much to mark.
    if (length > 1 || path[0] !== 'parameters') return origin.value;
  }
  return origins.get('/name')?.value ?? { ...whole, length: 1 };
}

/** Code can be given a new value where its reader knows a safe way. Nothing else is edited. */
export function editCode(
  { origins }: CodeOrigins,
  [edit, ...others]: readonly Edit[],
): [SourceFile, TextEdit[]] | undefined {
  if (!edit || others.length > 0 || !('set' in edit)) return undefined;
  const own = origins.get(toPointer(edit.set));
  const origin = own ?? origins.get(toPointer(edit.set.slice(0, -1)));
  const changes = own ? own.set?.(edit.value) : origin?.add?.(String(edit.set.at(-1)), edit.value);
  return origin && changes && [origin.value.source, changes];
}
