import { isObject, itemsOf, valueAt, type JsonObject, type Path } from '../base/json';
import type { Edit } from '../base/syntax/edit';
import { requiredNames, UNION_KEYWORDS } from '../base/schema/schema';
import { automatic, removal, removeFix, renameFix, setFix } from './fixes';
import type { Fix } from './rule';
import { intendedType } from './schema-faults';

/** Other names for exactly one JSON type. A `date` or a `set` says more than its type does. */
const PLAIN_TYPE = /^(str|string|float|double|number|int|integer|bool|boolean|list|array|dict|object|null)$/i;

/** Repairs for the invalid value at `path` in the schema under the tool's `field`. */
export function schemaFixes(root: JsonObject, path: Path, field: string): Fix[] {
  const value = valueAt(root, path);
  const holder = valueAt(root, path.slice(0, -1));
  const keyword = String(path.at(-1));
  const here = [field, ...path];
  if (path.at(-2) === 'properties') return [];

  if (typeof value === 'string' && (keyword === 'type' || (path.at(-2) === 'type' && Array.isArray(holder)))) {
    const type = intendedType(value);
    return type ? [automatic(setFix(here, type), PLAIN_TYPE.test(value))] : [];
  }
  if (keyword === 'required' && typeof value === 'boolean') return requiredOnParent(root, path, field, value);
  if (keyword === 'required' && typeof value === 'string') return [automatic(setFix(here, [value]))];
  if (keyword === 'required' && Array.isArray(value)) {
    const repeats = value.flatMap((name, index) => (value.indexOf(name) < index ? index : []));
    return repeats.length > 0
      ? [automatic({ title: 'Remove the repeats', edits: [{ removeFrom: here, members: repeats }] })]
      : [];
  }
  if (keyword.startsWith('exclusiveM') && typeof value === 'boolean' && isObject(holder)) {
    const bound = keyword.replace('exclusiveM', 'm');
    const limit = holder[bound];
    if (!value || typeof limit !== 'number') return [automatic(removeFix(here), !value)];
    const edits = [{ set: here, value: limit }, removal([field, ...path.slice(0, -1), bound])];
    return [automatic({ title: `Move the limit into \`${keyword}\``, edits })];
  }
  if (keyword === 'items' && itemsOf(value).length > 1) return [renameFix(here, 'prefixItems')];
  if (/^(min|max|multipleOf)/.test(keyword) && typeof value === 'string' && String(Number(value)) === value) {
    return [automatic(setFix(here, Number(value)))];
  }
  return keyword === '$id' ? [removeFix(here)] : [];
}

/** Lets the subschema at `path` take null. Gemini's own schemas have a keyword for that, and no list of types. */
export function nullFixes(schema: JsonObject, path: Path, usesNullable: boolean): Fix[] {
  const title = 'Let it be null';
  if (usesNullable) return [{ title, edits: [{ set: [...path, 'nullable'], value: true }] }];
  const { type, enum: options, $ref, allOf } = schema;
  const union = UNION_KEYWORDS.find((keyword) => Array.isArray(schema[keyword]));
  const types = Array.isArray(type) ? type : [type ?? 'null'];
  const edits: Edit[] = [];
  if (!types.includes('null')) edits.push({ set: [...path, 'type'], value: [...types, 'null'] });
  if (Array.isArray(options) && !options.includes(null)) edits.push({ append: [...path, 'enum'], value: null });
  if (union) edits.push({ append: [...path, union], value: { type: 'null' } });
  if ($ref !== undefined)
    edits.push(removal([...path, '$ref']), { set: [...path, 'anyOf'], value: [{ $ref }, { type: 'null' }] });
  return allOf === undefined && schema.const === undefined && edits.length > 0 ? [{ title, edits }] : [];
}

function requiredOnParent(root: JsonObject, path: Path, field: string, isRequired: boolean): Fix[] {
  const [name, parentPath] = [String(path.at(-2)), path.slice(0, -3)];
  const parent = valueAt(root, parentPath);
  const here = [field, ...path];
  if (path.at(-3) !== 'properties' || !isObject(parent)) return [];
  const isListed = requiredNames(parent).includes(name);
  if (!isRequired || isListed) return [automatic(removeFix(here), isListed === isRequired)];
  const list = [field, ...parentPath, 'required'];
  const add: Edit = Array.isArray(parent.required) ? { append: list, value: name } : { set: list, value: [name] };
  return [
    automatic(
      { title: "Move it to the parent's `required`", edits: [removal(here), add] },
      Array.isArray(parent.required ?? []),
    ),
  ];
}
