import {
  array,
  isAbsent,
  jsText,
  mapMembers,
  object,
  primitive,
  propertyOf,
  spread,
  UNDEFINED,
  UNKNOWN_JS,
  type SchemaValue,
  type StaticJsValue,
} from '../values';
import {
  amended,
  asSchema,
  keysOf,
  objectSchema,
  propertiesOf,
  reshaped,
  schemaOf,
  shapeOf,
  textsOf,
  typeOf,
  valuesOf,
  type SchemaCall,
  type SchemaLibrary,
} from './schema';

/** Release 0 is `@sinclair/typebox`, and release 1 is `typebox`. */
export const typebox: SchemaLibrary = {
  specifier: /^(?:@sinclair\/)?typebox(?:@[^/]+)?(?:\/type)?$/,
  releaseOf: (specifier) => (specifier.includes('@sinclair') ? '0' : '1'),
  call(path, given, at) {
    const name = path.replace(/^Type\./, '');
    const [first = UNDEFINED, second = UNDEFINED] = given;
    if (name === 'Readonly' || name === 'Unsafe') return adopted(first, at);
    if (name === 'Optional' || name === 'ReadonlyOptional')
      return { ...adopted(first, at), optional: isAbsent(second) || undefined };
    const made = make(name, first, second, at);
    if (!made) return asSchema(UNKNOWN_JS, at.dialect);
    // Each function takes further keywords after its own arguments.
    const options = given[/^(?:Pick|Omit|Record)$/.test(name) ? 2 : PLAIN.test(name) ? 0 : 1] ?? UNDEFINED;
    return amended(made, options);
  },
  // Its schemas are JSON Schema themselves.
  read: ({ schema }, key) => (key === 'required' ? UNKNOWN_JS : propertyOf(schema, key)),
};

const PLAIN = /^(?:String|Number|Integer|Boolean|Null|Any|Unknown)$/;

/** JSON Schema may stand wherever a type does. */
function adopted(value: StaticJsValue, { dialect }: SchemaCall): SchemaValue {
  if (value.kind !== 'object') return asSchema(value, dialect);
  const required = value.members.has('properties') ? object({ required: propertyOf(value, 'required') }) : UNDEFINED;
  // A type that is spread into it may have been optional.
  return { kind: 'schema', schema: spread(required, value), optional: value.open ? undefined : false, dialect };
}

function make(name: string, first: StaticJsValue, second: StaticJsValue, at: SchemaCall): SchemaValue | undefined {
  const { dialect, site } = at;
  const isOld = dialect.release === '0';
  const typed = (type: string, keywords: Record<string, StaticJsValue> = {}): SchemaValue =>
    schemaOf({ type: primitive(type, site), ...keywords }, dialect);
  const literal = (value: StaticJsValue): SchemaValue =>
    schemaOf({ type: typeOf([value], site), const: value }, dialect);
  const union = (options: StaticJsValue): SchemaValue => {
    const [lone] =
      isOld && options.kind === 'array' && !options.open && options.items.length === 1 ? options.items : [];
    return lone ? adopted(lone, at) : schemaOf({ anyOf: options }, dialect);
  };
  const literals = (values: StaticJsValue): SchemaValue =>
    union(values.kind === 'array' ? array(values.items.map(literal), values.open) : UNKNOWN_JS);
  const parts = first.kind === 'array' && !first.open ? first.items.map((item) => adopted(item, at)) : undefined;

  if (name === 'Any' || name === 'Unknown') return schemaOf({}, dialect);
  if (PLAIN.test(name)) return typed(name.toLowerCase());
  switch (name) {
    case 'Literal':
      return literal(first);
    case 'Array':
      return typed('array', { items: adopted(first, at) });
    case 'Object': {
      const shape = mapMembers(shapeOf(first), (value) => (value.kind === 'object' ? adopted(value, at) : value));
      return objectSchema(shape, dialect, site);
    }
    case 'Union':
      return union(first);
    case 'Enum': {
      const values = first.kind === 'object' ? valuesOf(first) : first;
      if (!isOld) return schemaOf({ enum: values }, dialect);
      return literals(first.kind === 'object' ? values : UNKNOWN_JS);
    }
    case 'KeyOf':
      return literals(keysOf(propertiesOf(adopted(first, at))));
    case 'Record': {
      const { schema } = adopted(first, at);
      if (schema.open || schema.members.size > 1 || jsText(propertyOf(schema, 'type')) !== 'string')
        return amended(typed('object'), UNKNOWN_JS);
      return typed('object', { patternProperties: object({ [isOld ? '^(.*)$' : '^.*$']: adopted(second, at) }) });
    }
    case 'Tuple': {
      const length = parts ? primitive(parts.length) : UNKNOWN_JS;
      const maxItems = isOld ? length : UNDEFINED;
      return typed('array', { items: first, additionalItems: primitive(false), minItems: length, maxItems });
    }
    case 'Intersect': {
      const areObjects = parts?.every(({ schema }) => jsText(propertyOf(schema, 'type')) === 'object');
      return schemaOf(
        { type: !isOld ? UNDEFINED : areObjects ? primitive('object', site) : UNKNOWN_JS, allOf: first },
        dialect,
      );
    }
    case 'Composite': {
      const shapes = parts?.map(propertiesOf) ?? [object({}, true)];
      // A property of several parts must satisfy them all.
      const merged = mapMembers(spread(...shapes), (value, key) =>
        shapes.filter(({ members }) => members.has(key)).length > 1 ? UNKNOWN_JS : value,
      );
      return objectSchema(merged, dialect, site);
    }
    case 'Partial':
    case 'Required':
    case 'Pick':
    case 'Omit': {
      const base = adopted(first, at);
      if (!base.schema.members.has('properties') || base.schema.members.has('required')) return undefined;
      const properties = reshaped(
        base,
        name.toLowerCase(),
        name === 'Pick' || name === 'Omit' ? textsOf(second) : 'all',
      );
      // Release 1 drops the other keywords.
      return isOld ? amended(base, { properties }) : objectSchema(properties, dialect, site);
    }
    default:
      return undefined;
  }
}
