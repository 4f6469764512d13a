import { memoize } from '../../../base/collections';
import { entriesOf, isObject, itemsOf, type Json } from '../../../base/json';
import { code, figure, listOf, literal } from '../../../base/text';
import type { Edit } from '../../../base/syntax/edit';
import {
  COMBINATORS,
  DEFINITION_KEYWORDS,
  facetsOf,
  propertyNames,
  requiredNames,
  typesOf,
  walkSchema,
  type SchemaNode,
} from '../../../base/schema/schema';
import type { ToolSpec } from '../../../tools/toolset';
import { automatic, removeFix, setFix } from '../../fixes';
import { firstCycle, isExternal, referencesOf } from '../../references';
import { at, type Fix } from '../../rule';
import { eachNode, type ListCheck, type ToolCheck, type LimitViolation } from '../limit';

const isObjectSchema = ({ schema }: SchemaNode): boolean =>
  typesOf(schema).includes('object') || (schema.type === undefined && isObject(schema.properties));

export const closedObjects = eachNode((node) => {
  const { additionalProperties } = node.schema;
  if (!isObjectSchema(node) || additionalProperties === false) return undefined;
  const isMap = node.parent !== undefined && propertyNames(node.schema).length === 0;
  return {
    path: additionalProperties === undefined ? at(node) : at(node, 'additionalProperties'),
    message: 'An object without `"additionalProperties": false`',
    cure: isMap ? 'Declare its properties and close it; for a map, use a list of key and value pairs.' : 'Add it.',
    fixes: isMap ? [] : [setFix(at(node, 'additionalProperties'), false)],
  };
});

export const allRequired: ToolCheck = function* ({ root = {}, nodes }) {
  const requiredOf = memoize((parent: SchemaNode) => new Set(requiredNames(parent.schema)));
  for (const node of nodes) {
    const { name, parent, schema } = node;
    if (name === undefined || !parent || requiredOf(parent).has(name)) continue;
    const require: Edit = Array.isArray(parent.schema.required)
      ? { append: at(parent, 'required'), value: name }
      : { set: at(parent, 'required'), value: [name] };
    const admitsNull = facetsOf(root, node).some((facet) => typesOf(facet.schema).includes('null'));
    const fixes: Fix[] = [{ title: 'Require it', edits: [require] }];
    if (!admitsNull && typeof schema.type === 'string') {
      const inEnum: Edit[] = Array.isArray(schema.enum) ? [{ append: at(node, 'enum'), value: null }] : [];
      fixes.unshift({
        title: 'Require it, and let it be null',
        edits: [require, { set: at(node, 'type'), value: [schema.type, 'null'] }, ...inEnum],
      });
    }
    yield {
      path: at(node),
      part: 'key',
      message: `The optional parameter ${code(name)}`,
      cure: 'List it in `required`, and let it be null where it may be left out.',
      fixes,
    };
  }
};

export function refusedKeywords(keywords: ReadonlySet<string>): ToolCheck {
  return function* ({ nodes }) {
    for (const node of nodes) {
      for (const keyword of Object.keys(node.schema)) {
        // These are rejected at the root in any mode, and reported as that.
        if (!keywords.has(keyword) || (!node.parent && COMBINATORS.includes(keyword))) continue;
        const path = at(node, keyword);
        const advice =
          keyword === 'oneOf'
            ? { cure: 'Use `anyOf`.', fixes: [{ title: 'Change to `anyOf`', edits: [{ rename: path, to: 'anyOf' }] }] }
            : { cure: 'Remove it, and state the rule in the description.', fixes: [removeFix(path)] };
        yield { path, part: 'key', message: code(keyword), ...advice };
      }
    }
  };
}

export function knownFormats(formats: ReadonlySet<string>): ToolCheck {
  return eachNode((node) => {
    const { format } = node.schema;
    if (typeof format !== 'string' || formats.has(format)) return undefined;
    const path = at(node, 'format');
    return {
      path,
      message: `The format ${literal(format)}`,
      cure: 'Remove it, and name the format in the description.',
      fixes: [removeFix(path)],
    };
  });
}

export const tuples = eachNode(
  (node) =>
    Array.isArray(node.schema.items) && {
      path: at(node, 'items'),
      part: 'key',
      message: 'A tuple',
      cure: 'Use an object with a property for each position.',
    },
);

export const externalReferences: ToolCheck = function* ({ root = {} }) {
  for (const { node } of referencesOf(root).filter(isExternal)) {
    yield {
      path: at(node, '$ref'),
      message: 'A reference to another document',
      cure: 'Copy the definition into `$defs`.',
    };
  }
};

const NOTES = ['description', 'title', 'default', 'examples', 'deprecated', 'readOnly', 'writeOnly', '$comment'];
const STRUCTURE = ['$ref', '$schema', '$id', ...DEFINITION_KEYWORDS];

export const keywordsBesideRef: ToolCheck = function* ({ root = {} }) {
  for (const { node } of referencesOf(root)) {
    const beside = Object.keys(node.schema).filter(
      (keyword) => !NOTES.includes(keyword) && !STRUCTURE.includes(keyword),
    );
    if (beside.length === 0) continue;
    const [, target] = facetsOf(root, node);
    const isRepeated = beside.every(
      (keyword) => JSON.stringify(target?.schema[keyword]) === JSON.stringify(node.schema[keyword]),
    );
    const names = listOf(beside.map(code));
    const fix = automatic({ title: `Remove ${names}`, edits: [{ removeFrom: at(node), members: beside }] }, isRepeated);
    yield {
      path: at(node),
      message: `A \`$ref\` with ${names} beside it`,
      cure: 'Move that into the definition.',
      fixes: [fix],
    };
  }
};

export const onceRefused = eachNode((node) => {
  const keyword =
    'default' in node.schema ? 'default' : '$ref' in node.schema && 'description' in node.schema && 'description';
  if (!keyword) return undefined;
  const what = keyword === 'default' ? '`default`' : 'a description beside `$ref`';
  return {
    path: at(node, keyword),
    part: 'key',
    message: `OpenAI's strict mode rejected ${what} in 2024-25, and may still. If it does, move this into the description of the definition or the tool.`,
  };
});

export const recursion: ToolCheck = function* ({ root = {} }) {
  const cycle = firstCycle(root);
  if (cycle)
    yield {
      path: at(cycle.node, '$ref'),
      message: 'A schema that refers to itself',
      cure: 'Write it out to a fixed depth.',
    };
};

export const anyOfBesideType = eachNode(
  (node) =>
    node.parent &&
    'anyOf' in node.schema &&
    'type' in node.schema && {
      path: at(node, 'anyOf'),
      part: 'key',
      message: '`anyOf` beside `type`',
      cure: 'Give each branch its own type, and remove this one.',
    },
);

export const scalarEnums = eachNode(
  (node) =>
    itemsOf(node.schema.enum).some((option) => typeof option === 'object' && option !== null) && {
      path: at(node, 'enum'),
      message: 'An enum of objects or arrays',
      cure: 'Give each option a name, and list the names.',
    },
);

export const minItemsAboveOne = eachNode((node) => {
  const { minItems } = node.schema;
  const path = at(node, 'minItems');
  return (
    typeof minItems === 'number' &&
    minItems > 1 && {
      path,
      message: '`minItems` above 1',
      cure: 'Use 1, and state the limit in the description.',
      fixes: [setFix(path, 1)],
    }
  );
});

interface Sizes {
  properties: number;
  levels: number;
  enumValues: number;
  characters: number;
  /** An enum of more values than this may have only so many characters. */
  largeEnum: [values: number, characters: number];
}

const lengthOf = (values: readonly (Json | undefined)[]): number =>
  values.reduce<number>((sum, value) => sum + (typeof value === 'string' ? value.length : 0), 0);

export function schemaSize(max: Sizes): ToolCheck {
  return function* ({ nodes }) {
    const total = (measure: (node: SchemaNode) => number): number =>
      nodes.reduce((sum, node) => sum + measure(node), 0);
    const totals: [count: number, max: number, unit: string][] = [
      [total((node) => Number(node.name !== undefined)), max.properties, 'properties'],
      [total(({ schema }) => itemsOf(schema.enum).length), max.enumValues, 'enum values'],
      [
        total(
          ({ name, schema }) =>
            lengthOf([name, schema.const, ...entriesOf(schema.$defs).map(([key]) => key)]) +
            lengthOf(itemsOf(schema.enum)),
        ),
        max.characters,
        'characters of names and values',
      ],
    ];
    for (const [count, limit, unit] of totals) {
      if (count > limit)
        yield {
          path: ['parameters'],
          message: `A schema with ${figure(count)} ${unit}`,
          cure: `Keep to ${figure(limit)}.`,
        };
    }
    const levelOf = (node: SchemaNode | undefined): number =>
      node
        ? Number(isObjectSchema(node)) + (DEFINITION_KEYWORDS.includes(node.keyword ?? '') ? 1 : levelOf(node.parent))
        : 0;
    const deep = nodes.find((node) => levelOf(node) > max.levels);
    if (deep)
      yield { path: at(deep), message: `An object more than ${max.levels} levels deep`, cure: 'Flatten the schema.' };

    const [values, characters] = max.largeEnum;
    for (const node of nodes) {
      const options = itemsOf(node.schema.enum);
      if (options.length <= values || lengthOf(options) <= characters) continue;
      yield {
        path: at(node, 'enum'),
        message: `An enum of over ${values} values and ${figure(characters)} characters`,
        cure: 'Take free text, and look the value up.',
      };
    }
  };
}

const parameterCounts = memoize(({ parameters }: ToolSpec) => {
  const properties = isObject(parameters) ? walkSchema(parameters).filter((node) => node.name !== undefined) : [];
  return {
    optional: properties.filter(({ name = '', parent }) => !requiredNames(parent?.schema ?? {}).includes(name)).length,
    unions: properties.filter(({ schema }) => 'anyOf' in schema || itemsOf(schema.type).length > 1).length,
  };
});

/** `tools` are the strict ones of a request. */
export function strictTotals(max: { tools: number; optional: number; unions: number }): ListCheck {
  return function* (tools): Iterable<LimitViolation> {
    const counts = tools.map((tool) => parameterCounts(tool.spec));
    const totals: [count: number, max: number, unit: string][] = [
      [tools.length, max.tools, 'strict tools'],
      [counts.reduce((sum, each) => sum + each.optional, 0), max.optional, 'optional parameters in strict tools'],
      [counts.reduce((sum, each) => sum + each.unions, 0), max.unions, 'parameters of several types in strict tools'],
    ];
    for (const [count, limit, unit] of totals) {
      if (count > limit)
        yield {
          path: [],
          message: `A request with ${figure(count)} ${unit}`,
          cure: `Keep to ${limit}, by making fewer tools strict.`,
        };
    }
  };
}
