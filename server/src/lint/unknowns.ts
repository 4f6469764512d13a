import { startsWith } from '../base/json';
import type { ToolPath, ToolSpec } from '../tools/toolset';

const LEADS_TO_SUBSCHEMA = ['properties', 'items', 'anyOf', 'oneOf', 'allOf', '$defs'];

/** Whether a finding at `path` may be owed only to something that could not be read from the source. */
export function mayRestOnUnknown({ unknown = [] }: ToolSpec, path: ToolPath): boolean {
  return unknown.some((gap) => {
    if (startsWith(path, gap)) return true;
    if (gap[0] !== 'parameters') return gap[0] === '*' && path[0] !== 'name' && path[0] !== 'parameters';
    // A parameter that is missing says nothing of its siblings, only of the object that holds it.
    const isParameter = gap.at(-2) === 'properties';
    const holder = gap.slice(0, isParameter ? -2 : -1);
    if (holder.length === 0 || !startsWith(path, holder)) return false;
    return path.length === holder.length || !LEADS_TO_SUBSCHEMA.includes(String(path[holder.length]));
  });
}

/** Whether the tool may have parameters beyond those that were read. */
export function mayHaveMoreParameters({ unknown = [] }: ToolSpec): boolean {
  return unknown.some(
    (gap) => gap[0] === '*' || (gap[0] === 'parameters' && gap.at(-1) !== 'description' && gap.at(-1) !== 'default'),
  );
}
