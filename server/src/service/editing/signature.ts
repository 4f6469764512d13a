import { entriesOf, isObject, itemsOf, type Json, type JsonObject } from '../../base/json';
import { truncate } from '../../base/text';
import { facetsOf, requiredNames, typesOf, UNION_KEYWORDS } from '../../base/schema/schema';

const MAX_DEPTH = 3;
const MAX_SHOWN = 8;

interface SignatureParameter {
  name: string;
  schema: Json;
  isRequired: boolean;
}

function joined(parts: readonly string[], separator: string): string {
  return (parts.length > MAX_SHOWN ? [...parts.slice(0, MAX_SHOWN), '…'] : parts).join(separator);
}

/** The properties of an object, with those that its references and branches bring. */
export function signatureParameters(root: JsonObject, schema: JsonObject): SignatureParameter[] {
  const facets = facetsOf(root, { schema, path: [] });
  const always = facets.filter(
    ({ path }) => !path.some((step) => /^(?:anyOf|oneOf|then|else|dependentSchemas)$/.test(String(step))),
  );
  const required = new Set(always.flatMap((facet) => requiredNames(facet.schema)));
  const properties = new Map(facets.flatMap((facet) => entriesOf(facet.schema.properties)));
  return Array.from(properties, ([name, property]) => ({ name, schema: property, isRequired: required.has(name) }));
}

/** A schema as a TypeScript-like type. A `$ref` goes by its name, so recursion ends. */
export function typeText(schema: Json | undefined, depth = 0): string {
  if (!isObject(schema)) return schema === false ? 'never' : 'any';
  const values = schema.const === undefined ? itemsOf(schema.enum) : [schema.const];
  if (values.length > 0)
    return joined(
      values.map((value) => truncate(JSON.stringify(value), 40)),
      ' | ',
    );
  if (typeof schema.$ref === 'string') return schema.$ref.split('/').at(-1) ?? '';
  if (depth > MAX_DEPTH) return '…';

  const inner = (each: Json | undefined): string => typeText(each, depth + 1);
  const types = typesOf(schema).map((type) => {
    if (type === 'array') return inner(schema.items).replace(/^[^{].* [|&] .*/, '($&)') + '[]';
    const required = requiredNames(schema);
    const members = entriesOf(type === 'object' ? schema.properties : undefined).map(([name, each]) =>
      parameterText({ name, schema: each, isRequired: required.includes(name) }, depth + 1),
    );
    return members.length > 0 ? `{ ${joined(members, ', ')} }` : type;
  });
  const branches = UNION_KEYWORDS.flatMap((keyword) => itemsOf(schema[keyword]));
  return (
    joined(types.length > 0 ? types : branches.map(inner), ' | ') ||
    joined(itemsOf(schema.allOf).map(inner), ' & ') ||
    'any'
  );
}

export function parameterText({ name, schema, isRequired }: SignatureParameter, depth = 0): string {
  const fallback =
    isObject(schema) && schema.default !== undefined ? ` = ${truncate(JSON.stringify(schema.default), 40)}` : '';
  return `${name}${isRequired ? '' : '?'}: ${typeText(schema, depth)}${fallback}`;
}

export function signatureOf(name: string, schema: JsonObject): string {
  const parameters = signatureParameters(schema, schema).map((parameter) => parameterText(parameter));
  const line = `${name}(${parameters.join(', ')})`;
  return line.length <= 72 || parameters.length === 0 ? line : `${name}(\n  ${parameters.join(',\n  ')}\n)`;
}
