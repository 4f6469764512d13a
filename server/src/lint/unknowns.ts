import { startsWith } from '../base/json';
import { COMBINATORS } from '../base/schema/schema';
import type { ToolPath, ToolSpec } from '../tools/toolset';

const LEADS_TO_SUBSCHEMA = ['properties', 'items', 'anyOf', 'oneOf', 'allOf', '$defs'];

/** The parameter that a subschema speaks for, as its items or one of its branches. */
function ownerOf(path: ToolPath): ToolPath {
  if (path.at(-2) === 'properties') return path;
  if (path.at(-1) === 'items') return ownerOf(path.slice(0, -1));
  return COMBINATORS.includes(String(path.at(-2))) ? ownerOf(path.slice(0, -2)) : path;
}

/** Whether a finding at `path` may be owed only to something that could not be read from the source. */
export function mayRestOnUnknown({ unknown = [] }: ToolSpec, path: ToolPath): boolean {
  return unknown.some((gap) => {
    if (startsWith(path, gap)) return true;
    if (gap[0] !== 'parameters') return gap[0] === '*' && path[0] !== 'name' && path[0] !== 'parameters';
    // A parameter that is missing says nothing of its siblings, only of the object that holds it.
    const isParameter = gap.at(-2) === 'properties';
    const holder = gap.slice(0, isParameter ? -2 : -1);
    if (!isParameter && gap.at(-1) === 'enum' && path.length === ownerOf(holder).length && startsWith(holder, path))
      return true;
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
