import { isObject, valueAt, type Json, type JsonObject } from '../../base/json';
import type { SetEdit } from '../results/improvement';
import { entryPath } from '../../tools/locate';
import { specOf, type ToolSpec } from '../../tools/toolset';

/** The spec as it would be after these edits, in its own envelope. */
export function editedSpec(spec: ToolSpec, edits: readonly SetEdit[]): ToolSpec {
  const entry = JSON.parse(JSON.stringify(spec.entry)) as JsonObject;
  for (const { set, value } of edits) {
    const path = entryPath(spec, set);
    const parent: Json | undefined = valueAt(entry, path.slice(0, -1));
    if (isObject(parent)) parent[String(path.at(-1))] = value;
  }
  return { ...spec, ...specOf(entry, spec.envelope) };
}
