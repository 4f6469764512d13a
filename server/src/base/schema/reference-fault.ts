import { memoize } from '../collections';
import { isObject, valueAt, type JsonObject, type Path } from '../json';
import { code, figure } from '../text';
import { DEFINITION_KEYWORDS, IN_PLACE, resolveRef, walkSchema, type SchemaNode } from './schema';

/** How many subschemas references may add to those that are written, for one value. */
const MAX_ADDED = 10_000;
/** How many subschemas of one value may branch. YAML aliases can double them without any reference. */
const MAX_FORKS = 1000;
/** How many subschemas of one value may lead on to each other. */
const MAX_CHAIN = 200;

export interface ReferenceFault {
  /** Of the subschema at which it shows. */
  path: Path;
  /** A clause about the schema. */
  reason: string;
}

interface Step {
  to: JsonObject;
  isInPlace: boolean;
}

/** The subschemas that can apply to some value, and where each leads. */
function graphOf(root: JsonObject): Map<JsonObject, { path: Path; steps: Step[] }> {
  const children = new Map<JsonObject, SchemaNode[]>();
  const index = (top: JsonObject): void => {
    for (const node of walkSchema(top)) {
      children.set(node.schema, []);
      if (node.parent && !DEFINITION_KEYWORDS.includes(node.keyword ?? ''))
        children.get(node.parent.schema)?.push(node);
    }
  };
  const graph = new Map([[root, { path: [] as Path, steps: [] as Step[] }]]);
  for (const [schema, { path, steps }] of graph) {
    const add = (to: JsonObject, at: Path, isInPlace: boolean): void => {
      steps.push({ to, isInPlace });
      if (!graph.has(to)) graph.set(to, { path: at, steps: [] });
    };
    // A reference may lead outside the keywords that are walked, as to `#/components/schemas`.
    if (!children.has(schema)) index(schema);
    for (const child of children.get(schema) ?? [])
      add(child.schema, [...path, ...child.path.slice(child.parent?.path.length)], IN_PLACE.has(child.keyword ?? ''));
    const at = typeof schema.$ref === 'string' ? resolveRef(root, schema.$ref) : undefined;
    const target = at && valueAt(root, at);
    if (at && isObject(target)) add(target, at, true);
  }
  return graph;
}

/** Why following a schema's references would never end, or take too long. A tree's recursion ends with its value. */
export const referenceFault = memoize((root: JsonObject): ReferenceFault | undefined => {
  const nodes = walkSchema(root);
  if (nodes.length <= MAX_FORKS && !nodes.some(({ schema }) => '$ref' in schema)) return undefined;
  const graph = graphOf(root);
  const measured = new Map<JsonObject, { size: number; forks: number; chain: number } | 'open'>();
  const tooLong = `its references lead through more than ${MAX_CHAIN} subschemas in a row`;

  const measure = (schema: JsonObject, depth: number): ReferenceFault | undefined => {
    const { path = [], steps = [] } = graph.get(schema) ?? {};
    if (depth > MAX_CHAIN) return { path, reason: tooLong };
    measured.set(schema, 'open');
    const onward = steps.filter(({ isInPlace }) => isInPlace);
    let [size, forks, chain] = [1, Number(onward.length > 1), 1];
    for (const { to } of onward) {
      const fault = measured.has(to) ? undefined : measure(to, depth + 1);
      if (fault) return fault;
      const next = measured.get(to);
      if (typeof next !== 'object') {
        const through = typeof schema.$ref === 'string' ? ` through ${code(schema.$ref)}` : '';
        return { path, reason: `its references go round in a circle${through}, with no property or item on the way` };
      }
      size += next.size;
      forks += next.forks;
      chain = Math.max(chain, next.chain + 1);
    }
    if (chain > MAX_CHAIN) return { path, reason: tooLong };
    if (forks > MAX_FORKS)
      return {
        path,
        reason: `its references or aliases multiply, so that it branches more than ${figure(MAX_FORKS)} times for one value`,
      };
    if (size > graph.size + MAX_ADDED)
      return { path, reason: `its references multiply to more than ${figure(MAX_ADDED)} subschemas for one value` };
    measured.set(schema, { size, forks, chain });
    return undefined;
  };

  for (const schema of graph.keys()) {
    const fault = measured.has(schema) ? undefined : measure(schema, 0);
    if (fault) return fault;
  }
  return undefined;
});
