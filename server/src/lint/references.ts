import { memoize } from '../base/collections';
import { startsWith, toPointer, type JsonObject, type Path } from '../base/json';
import { DEFINITION_KEYWORDS, resolveRef, walkSchema, type SchemaNode } from '../base/schema/schema';

export interface SchemaReference {
  node: SchemaNode;
  ref: string;
  /** Undefined when it leads nowhere in this schema. */
  target: Path | undefined;
}

export const referencesOf = memoize((root: JsonObject): SchemaReference[] =>
  walkSchema(root).flatMap((node) => {
    const ref = node.schema.$ref;
    return typeof ref === 'string' ? { node, ref, target: resolveRef(root, ref) } : [];
  }),
);

export function isExternal({ ref, target }: SchemaReference): boolean {
  return !target && !ref.startsWith('#');
}

/** The definition that a path lies in, as a pointer; `""` for the schema proper. */
export function enclosingDefinition(path: Path): string {
  return DEFINITION_KEYWORDS.includes(String(path[0])) ? toPointer(path.slice(0, 2)) : '';
}

/** The first reference that leads back to a schema which holds it, following only those that pass `follows`. */
export function firstCycle(
  root: JsonObject,
  follows: (reference: SchemaReference, from: Path) => boolean = () => true,
): SchemaReference | undefined {
  const references = referencesOf(root);
  const states = new Map<string, 'open' | 'done'>();
  const visit = (from: Path): SchemaReference | undefined => {
    states.set(toPointer(from), 'open');
    for (const reference of references) {
      const { node, target } = reference;
      if (
        !target ||
        !startsWith(node.path, from) ||
        enclosingDefinition(node.path) !== enclosingDefinition(from) ||
        !follows(reference, from)
      )
        continue;
      const state = states.get(toPointer(target));
      const cycle = state === 'open' ? reference : state === undefined && visit(target);
      if (cycle) return cycle;
    }
    states.set(toPointer(from), 'done');
    return undefined;
  };
  return references.length > 0 ? visit([]) : undefined;
}
