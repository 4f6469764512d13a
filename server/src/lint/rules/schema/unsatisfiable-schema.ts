import { isDeepStrictEqual } from 'node:util';
import { isObject, itemsOf, member, type Json, type JsonObject } from '../../../base/json';
import { code, literal } from '../../../base/text';
import { hasType, requiredNames, type SchemaNode } from '../../../base/schema/schema';
import { firstCycle, type SchemaReference } from '../../references';
import { at, type Rule } from '../../rule';
import { soundTypes, whyRefused } from '../../value-check';

type Conflict = [keyword: string, reason: string] | undefined;

const numberAt = (schema: JsonObject, keyword: string): number | undefined =>
  typeof schema[keyword] === 'number' ? schema[keyword] : undefined;

function sizeConflict(schema: JsonObject): Conflict {
  for (const size of ['Length', 'Items', 'Properties']) {
    const [least = 0, most = Infinity] = [numberAt(schema, `min${size}`), numberAt(schema, `max${size}`)];
    if (least > most) return [`min${size}`, `\`min${size}\` is ${least} and \`max${size}\` is ${most}`];
  }
  const choices = member(schema.items, 'enum');
  if (schema.uniqueItems === true && Array.isArray(choices) && choices.length < (numberAt(schema, 'minItems') ?? 0)) {
    return ['minItems', `there are only ${choices.length} different items to choose from`];
  }
  return undefined;
}

function rangeConflict(schema: JsonObject): Conflict {
  const [low, high] = ['Minimum', 'Maximum'].map((side) => {
    const [closed, open] = [numberAt(schema, side.toLowerCase()), numberAt(schema, `exclusive${side}`)];
    const isOpen =
      open !== undefined && (closed === undefined || (side === 'Minimum' ? open >= closed : open <= closed));
    const value = isOpen ? open : closed;
    return value === undefined
      ? undefined
      : { value, isOpen, keyword: isOpen ? `exclusive${side}` : side.toLowerCase() };
  });
  if (!low || !high) return undefined;
  const range = (): string => `${code(low.keyword)} ${low.value} and ${code(high.keyword)} ${high.value}`;
  if (low.value > high.value || (low.value === high.value && (low.isOpen || high.isOpen)))
    return [low.keyword, `no number lies between ${range()}`];

  const step = numberAt(schema, 'multipleOf') ?? (soundTypes(schema).join() === 'integer' ? 1 : 0);
  // Fractions of a step are not exact in floating point.
  if (!Number.isInteger(step) || step <= 0) return undefined;
  const first = (low.isOpen ? Math.floor(low.value / step) + 1 : Math.ceil(low.value / step)) * step;
  const fits = high.isOpen ? first < high.value : first <= high.value;
  return fits
    ? undefined
    : [low.keyword, `no ${step === 1 ? 'integer' : `multiple of ${step}`} lies between ${range()}`];
}

function requiredConflict(schema: JsonObject): Conflict {
  const required = requiredNames(schema);
  const forbidden = required.find((name) => member(schema.properties, name) === false);
  if (forbidden !== undefined) return ['required', `${code(forbidden)} is both required and forbidden`];
  const most = numberAt(schema, 'maxProperties') ?? Infinity;
  return new Set(required).size > most
    ? ['maxProperties', `${required.length} properties are required, and at most ${most} allowed`]
    : undefined;
}

function combinatorConflict(schema: JsonObject): Conflict {
  const own = soundTypes(schema);
  const typesIn = (branch: Json): string[] => (isObject(branch) ? soundTypes(branch) : []);
  const widened = (types: string[]): string[] => types.map((type) => (type === 'integer' ? 'number' : type));
  const meet = (a: string[], b: string[]): boolean =>
    a.length === 0 || b.length === 0 || widened(a).some((type) => widened(b).includes(type));

  const parts = [own, ...itemsOf(schema.allOf).map(typesIn)].filter((types) => types.length > 0);
  if (parts[0] && !parts[0].some((type) => parts.every((types) => meet([type], types))))
    return ['allOf', 'the parts of `allOf` have no type in common'];
  for (const keyword of ['anyOf', 'oneOf']) {
    const branches = itemsOf(schema[keyword]);
    if (branches.length > 0 && !branches.some((branch) => meet(own, typesIn(branch))))
      return [keyword, `no branch of ${code(keyword)} has its type`];
  }
  const [first, ...others] = itemsOf(schema.oneOf);
  if (others.length > 0 && others.every((branch) => isDeepStrictEqual(branch, first)))
    return ['oneOf', 'a value that fits one branch of `oneOf` fits them all'];
  const excluded = isObject(schema.not) && Object.keys(schema.not).join() === 'type' ? soundTypes(schema.not) : [];
  return own.length > 0 && own.every((type) => excluded.includes(type))
    ? ['not', '`not` rules out its own type']
    : undefined;
}

function valueConflict(schema: JsonObject, root: JsonObject, node: SchemaNode): Conflict {
  if (schema.const !== undefined) {
    const reason = whyRefused(root, node, schema.const);
    return reason ? ['const', `it is fixed to ${literal(schema.const)}, and ${reason}`] : undefined;
  }
  if (!Array.isArray(schema.enum)) return undefined;
  if (schema.enum.length === 0) return ['enum', 'its enum is empty'];
  const types = soundTypes(schema);
  // Values of another type have a rule of their own.
  const options = schema.enum.filter((option) => types.length === 0 || hasType(option, types));
  const [first] = options;
  if (first === undefined || options.some((option) => !whyRefused(root, node, option))) return undefined;
  return ['enum', `no value of its enum passes (${whyRefused(root, node, first) ?? ''})`];
}

type Check = (schema: JsonObject, root: JsonObject, node: SchemaNode) => Conflict;

/** Each check, under the keywords without which it finds nothing. */
const CHECKS = new Map<string, Check>([
  ...['minLength', 'minItems', 'minProperties'].map((keyword) => [keyword, sizeConflict] as const),
  ...['minimum', 'exclusiveMinimum'].map((keyword) => [keyword, rangeConflict] as const),
  ...['allOf', 'anyOf', 'oneOf', 'not'].map((keyword) => [keyword, combinatorConflict] as const),
  ...['const', 'enum'].map((keyword) => [keyword, valueConflict] as const),
  ['required', requiredConflict],
]);

function conflictIn(root: JsonObject, node: SchemaNode): Conflict {
  for (const keyword in node.schema) {
    const conflict = CHECKS.get(keyword)?.(node.schema, root, node);
    if (conflict) return conflict;
  }
  return undefined;
}

/** Whether every value of the schema at `from` must go through this reference. */
function isUnavoidable({ node }: SchemaReference, from: readonly unknown[]): boolean {
  for (let step = node; step.parent && step.path.length > from.length; step = step.parent) {
    const isRequired =
      step.name !== undefined &&
      requiredNames(step.parent.schema).includes(step.name) &&
      !soundTypes(step.parent.schema).includes('null');
    if (!isRequired && step.keyword !== 'allOf') return false;
  }
  return true;
}

/** Under these, a schema that nothing fits is a way of saying "not this". */
const NEGATING = ['not', 'if', 'then', 'else'];

export const unsatisfiableSchema: Rule = {
  id: 'unsatisfiable-schema',
  severity: 'error',
  summary: 'A schema that no value satisfies.',
  *checkTool({ schema: root, nodes }) {
    for (const node of nodes) {
      if (NEGATING.includes(node.keyword ?? '')) continue;
      const conflict = conflictIn(root, node);
      if (conflict) yield { path: at(node, conflict[0]), message: `No value can satisfy this schema: ${conflict[1]}.` };
    }
    const cycle = firstCycle(root, isUnavoidable);
    if (cycle)
      yield {
        path: at(cycle.node, '$ref'),
        message: 'No value can satisfy this schema: it requires itself without end. Make one step optional.',
      };
  },
};
