import { isObject, startsWith, toPointer, type JsonObject, type Path } from '../../base/json';
import { valueOf } from '../../base/syntax/tree';
import { entryPath } from '../../tools/locate';
import { isGeminiSubset } from '../../tools/portable';
import {
  argumentFacets,
  DEFINITION_KEYWORDS,
  propertyNames,
  typesOf,
  walkSchema,
  type SchemaNode,
} from '../../base/schema/schema';
import { specOf, type Tool, type ToolSpec } from '../../tools/toolset';
import { nodeAt } from '../editing/nodes';
import { facetsAround, schemaNodeAt } from '../editing/reference';
import { entrySchema, nested, typeTag } from './envelope-keys';
import { COMMON_KEYWORDS, KEYWORDS_BY_TYPE, ROOT_KEYWORDS, TYPE_NAMES } from './keywords';
import type { Slot } from './slot';
import { blank, keysOf, valuesOf, type Suggestion } from './suggestion';

export function suggestInTools({ root, keyIn, valueAt }: Slot, tools: readonly Tool[]): Suggestion[] {
  const place = keyIn ?? valueAt ?? [];
  // An entry that is too bare to be a tool yet takes after one in the same list.
  const isInListOf = ({ path }: Tool): boolean =>
    typeof path.at(-1) === 'number' &&
    typeof place[path.length - 1] === 'number' &&
    startsWith(place, path.slice(0, -1));
  const model = tools.find(({ path }) => startsWith(place, path)) ?? tools.find(isInListOf);
  if (!model) return [];

  const entry = nodeAt(root, ...place.slice(0, model.path.length));
  const fields = entry && valueOf(entry);
  const spec = specOf(isObject(fields) ? fields : {}, model.spec.envelope);
  const [path, prefix] = [place.slice(model.path.length), entryPath(spec, ['parameters'])];
  if (startsWith(path, prefix) && isObject(spec.parameters)) {
    const inSchema = path.slice(prefix.length);
    return [
      ...(valueAt ? schemaValues(spec, spec.parameters, inSchema) : []),
      ...(keyIn ? schemaKeys(spec, spec.parameters, inSchema) : []),
    ];
  }
  const schemas = argumentFacets(entrySchema(spec.envelope, spec.schemaPath), path).map(({ schema }) => schema);
  return [
    ...(valueAt && path.length === 0 ? [newTool(model.spec)] : []),
    ...(valueAt ? valuesOf(schemas) : []),
    ...(keyIn ? keysOf(schemas) : []),
  ];
}

/** Gemini's types keep the case that the file writes them in. */
function typeName(spec: ToolSpec, type: string): string {
  return isGeminiSubset(spec) && isObject(spec.parameters) && spec.parameters.type === 'OBJECT'
    ? type.toUpperCase()
    : type;
}

function newParameter(spec: ToolSpec): JsonObject {
  return { [blank('parameter')]: { type: blank(typeName(spec, 'string')), description: blank('What to put here.') } };
}

function newTool(model: ToolSpec): Suggestion {
  const { envelope, schemaPath, fields } = model;
  const isStrict = fields.strict === true;
  const schema = {
    type: typeName(model, 'object'),
    properties: newParameter(model),
    required: [blank('parameter')],
    ...(isStrict && { additionalProperties: false }),
  };
  const body = {
    name: blank('tool_name'),
    ...(envelope.id === 'vscode' && { displayName: blank('Tool Name') }),
    [envelope.descriptionKey]: blank('What it does, and when to use it.'),
    ...(isStrict && { strict: true }),
    ...nested(schemaPath, schema),
  };
  return {
    label: 'New tool',
    detail: envelope.label,
    template: { ...typeTag(envelope), ...nested(envelope.body, body) },
  };
}

function keywordsFor(node: SchemaNode): JsonObject {
  const types = typesOf(node.schema);
  const suited = types.length > 0 ? types : node.parent ? Object.keys(KEYWORDS_BY_TYPE) : ['object'];
  const groups = Object.entries(KEYWORDS_BY_TYPE).flatMap(([type, group]) => (suited.includes(type) ? group : []));
  return { properties: Object.assign({}, COMMON_KEYWORDS, ...groups, node.parent ? {} : ROOT_KEYWORDS) as JsonObject };
}

function schemaKeys(spec: ToolSpec, schema: JsonObject, path: Path): Suggestion[] {
  const node = schemaNodeAt(schema, path);
  if (node) return keysOf([keywordsFor(node)]);
  const isProperties = path.at(-1) === 'properties' && schemaNodeAt(schema, path.slice(0, -1));
  return isProperties ? [{ label: 'New parameter', template: newParameter(spec), members: true }] : [];
}

function schemaValues(spec: ToolSpec, schema: JsonObject, path: Path): Suggestion[] {
  const isItem = typeof path.at(-1) === 'number';
  const keywordPath = isItem ? path.slice(0, -1) : path;
  const [node, keyword] = [schemaNodeAt(schema, keywordPath.slice(0, -1)), keywordPath.at(-1)];
  if (!node || keyword === undefined) return [];
  switch (keyword) {
    case 'type':
      return TYPE_NAMES.map((type) => ({ value: typeName(spec, type) }));
    case 'required':
      return facetsAround(schema, node).flatMap((facet) =>
        isItem ? propertyNames(facet.schema).map((value) => ({ value })) : [],
      );
    case '$ref':
      return walkSchema(schema)
        .filter((each) => DEFINITION_KEYWORDS.includes(each.keyword ?? ''))
        .map((each) => ({ value: `#${toPointer(each.path)}` }));
    case 'default':
      return isItem ? [] : valuesOf([node.schema]);
    default:
      return isItem ? [] : valuesOf(argumentFacets(keywordsFor(node), [keyword]).map((facet) => facet.schema));
  }
}
