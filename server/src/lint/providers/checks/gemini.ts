import { itemsOf } from '../../../base/json';
import { code } from '../../../base/text';
import { GEMINI_KEYWORDS } from '../../../tools/keyword-support';
import { propertyNames, typesOf, type SchemaNode } from '../../../base/schema/schema';
import { automatic, removeFix, setFix } from '../../fixes';
import { at, type Fix } from '../../rule';
import { eachNode, type ToolCheck } from '../limit';

const OR_JSON_SCHEMA = 'or send the schema as `parametersJsonSchema`.';

/** The API is protobuf, which also takes `min_items` for `minItems`. */
const isInSubset = (keyword: string): boolean =>
  GEMINI_KEYWORDS.has(keyword.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()));

function cureFor(node: SchemaNode, keyword: string): { cure: string; fixes: Fix[] } {
  const path = at(node, keyword);
  const value = node.schema[keyword];
  if (keyword === 'const' && typeof value === 'string' && !('enum' in node.schema)) {
    const edits = [
      { rename: path, to: 'enum' },
      { set: path, value: [value] },
    ];
    return {
      cure: 'Use an `enum` of one value,',
      fixes: [automatic({ title: 'Change to an `enum` of one value', edits })],
    };
  }
  if (keyword === 'oneOf' && !('anyOf' in node.schema)) {
    return { cure: 'Use `anyOf`,', fixes: [{ title: 'Change to `anyOf`', edits: [{ rename: path, to: 'anyOf' }] }] };
  }
  if (['$ref', '$defs', 'definitions'].includes(keyword))
    return { cure: 'Write the definitions out where they are used,', fixes: [] };
  const saysNothing = keyword === '$comment' || (keyword === 'additionalProperties' && value === true);
  return { cure: 'Remove it,', fixes: [automatic(removeFix(path), saysNothing)] };
}

export const subsetKeywords: ToolCheck = function* ({ nodes }) {
  // What stands under a keyword that is itself rejected needs no finding of its own.
  const reached = new Set<SchemaNode>();
  for (const node of nodes) {
    if (node.parent && !(reached.has(node.parent) && isInSubset(node.keyword ?? ''))) continue;
    reached.add(node);
    for (const keyword of Object.keys(node.schema).filter((each) => !isInSubset(each))) {
      const { cure, fixes } = cureFor(node, keyword);
      yield {
        path: at(node, keyword),
        part: 'key',
        message: `${code(keyword)} in \`parameters\``,
        cure: `${cure} ${OR_JSON_SCHEMA}`,
        fixes,
      };
    }
  }
};

export const singleType = eachNode((node, { spec }) => {
  const { type } = node.schema;
  if (!Array.isArray(type)) return undefined;
  const [only, ...more] = type.filter((each) => each !== 'null');
  const path = at(node, 'type');
  if (only === undefined || more.length > 0)
    return { path, message: 'A list of types', cure: `Use \`anyOf\`, ${OR_JSON_SCHEMA}` };
  const edits = [
    { set: path, value: only },
    ...(type.includes('null') ? [{ set: at(node, 'nullable'), value: true }] : []),
  ];
  // Outside Gemini's own envelope, `nullable` means nothing.
  const fix = automatic({ title: 'Change to one type and `nullable`', edits }, spec.envelope.id === 'gemini');
  return { path, message: 'A list of types', cure: 'Give one type, and `"nullable": true` for null.', fixes: [fix] };
});

export const stringEnum = eachNode((node) => {
  const options = itemsOf(node.schema.enum);
  if (options.some((option) => typeof option !== 'string')) {
    return {
      path: at(node, 'enum'),
      message: 'An enum of anything but strings',
      cure: `Write its values as strings, ${OR_JSON_SCHEMA}`,
    };
  }
  const path = at(node, 'enum', options.indexOf(''));
  return (
    options.includes('') && {
      path,
      message: 'An empty string in an enum',
      cure: 'Remove it, and make the parameter optional.',
      fixes: [removeFix(path, 'Remove the empty string')],
    }
  );
});

export const propertiesOnObjects = eachNode((node) => {
  const types = typesOf(node.schema);
  if (node.schema.properties === undefined || types.includes('object') || !node.parent) return undefined;
  const fixes = types.length === 0 ? [setFix(at(node, 'type'), 'object')] : [removeFix(at(node, 'properties'))];
  return {
    path: at(node, 'properties'),
    part: 'key',
    message: '`properties` on anything but an object',
    cure: 'Give it the type "object", or remove them.',
    fixes,
  };
});

export const objectWithoutProperties = eachNode((node) => {
  if (!typesOf(node.schema).includes('object') || propertyNames(node.schema).length > 0 || 'anyOf' in node.schema)
    return undefined;
  return node.parent
    ? {
        path: at(node),
        message: `Gemini sends an object without properties back empty, and has rejected such tools. Declare its properties, ${OR_JSON_SCHEMA}`,
      }
    : {
        path: at(node),
        severity: 'info',
        message:
          'Some Gemini versions reject an object without properties. For a tool without arguments, leave the schema out.',
      };
});
