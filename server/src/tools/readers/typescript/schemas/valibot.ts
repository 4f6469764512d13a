import {
  array,
  isAbsent,
  jsText,
  primitive,
  propertyOf,
  UNDEFINED,
  UNKNOWN_JS,
  type SchemaValue,
  type StaticJsValue,
} from '../values';
import {
  amended,
  asSchema,
  bounded,
  keysOf,
  objectSchema,
  propertiesOf,
  reshaped,
  schemaOf,
  textsOf,
  typeOf,
  valuesOf,
  type SchemaCall,
  type SchemaLibrary,
} from './schema';

/** As `@valibot/to-json-schema` converts it. */
export const valibot: SchemaLibrary = {
  specifier: /^(?:@valibot\/)?valibot(?:@[^/]+)?$/,
  call(path, given, at) {
    const name = path.replace(/Async$|_$/, '');
    // Anything else may be an action, which means something only in a pipe.
    return make(name, given, at) ?? { kind: 'library', path: [name], dialect: at.dialect, given };
  },
  read(from, key) {
    if (key === 'entries') return propertiesOf(from);
    return key === 'options' && from.schema.members.has('enum') ? propertyOf(from.schema, 'enum') : UNKNOWN_JS;
  },
};

const FORMATS = new Map(
  Object.entries({
    email: 'email',
    url: 'uri',
    uuid: 'uuid',
    isoDate: 'date',
    isoDateTime: 'date-time',
    isoTimestamp: 'date-time',
    isoTime: 'time',
    ipv4: 'ipv4',
    ipv6: 'ipv6',
  }),
);
const BOUNDS = new Map(
  Object.entries({
    'string minLength': ['minLength'],
    'string maxLength': ['maxLength'],
    'string length': ['minLength', 'maxLength'],
    'array minLength': ['minItems'],
    'array maxLength': ['maxItems'],
    'array length': ['minItems', 'maxItems'],
    'number minValue': ['minimum'],
    'number maxValue': ['maximum'],
    'number gtValue': ['exclusiveMinimum'],
    'number ltValue': ['exclusiveMaximum'],
  }),
);
/** Actions that leave the schema of the input as it is. */
const NEUTRAL = /^(?:check|brand|readonly|trim)$/;

function make(name: string, given: StaticJsValue[], at: SchemaCall): SchemaValue | undefined {
  const { dialect, site } = at;
  const [first = UNDEFINED, second = UNDEFINED] = given;
  const inner = asSchema(first, dialect);
  const typed = (type: string, keywords: Record<string, StaticJsValue> = {}): SchemaValue =>
    schemaOf({ type: primitive(type, site), ...keywords }, dialect);
  const choices = (values: StaticJsValue): SchemaValue => {
    const type = values.kind === 'array' ? typeOf(values.items, site) : UNKNOWN_JS;
    return schemaOf({ type: isAbsent(type) ? UNKNOWN_JS : type, enum: values }, dialect);
  };
  const withDefault = (base: SchemaValue): SchemaValue =>
    isAbsent(second) ? base : amended(base, { default: second.kind === 'function' ? at.invoke(second, []) : second });
  switch (name) {
    case 'string':
    case 'number':
    case 'boolean':
    case 'null':
      return typed(name);
    case 'any':
    case 'unknown':
      return schemaOf({}, dialect);
    case 'literal':
      return schemaOf({ const: first }, dialect);
    case 'picklist':
      return choices(first);
    case 'enum':
      return choices(first.kind === 'object' ? valuesOf(first) : UNKNOWN_JS);
    case 'keyof':
      return choices(keysOf(propertiesOf(inner)));
    case 'array':
      return typed('array', { items: inner });
    case 'tuple':
    case 'strictTuple':
    case 'looseTuple':
    case 'tupleWithRest':
      // Its keywords depend on the draft that it is converted to.
      return amended(typed('array', { items: UNKNOWN_JS }), UNKNOWN_JS);
    case 'object':
    case 'looseObject':
      return objectSchema(first, dialect, site);
    case 'strictObject':
    case 'objectWithRest':
      return amended(objectSchema(first, dialect, site), {
        additionalProperties: name === 'strictObject' ? primitive(false, site) : asSchema(second, dialect),
      });
    case 'record':
      return typed('object', { propertyNames: inner, additionalProperties: asSchema(second, dialect) });
    case 'union':
      return schemaOf({ anyOf: first }, dialect);
    case 'variant':
      return schemaOf({ oneOf: second }, dialect);
    case 'intersect':
      return schemaOf({ allOf: first }, dialect);
    case 'optional':
    case 'exactOptional':
    case 'undefinedable':
      return { ...withDefault(inner), optional: name !== 'undefinedable' };
    case 'nullable':
    case 'nullish':
      return {
        ...withDefault(schemaOf({ anyOf: array([inner, typed('null')]) }, dialect)),
        optional: name === 'nullish',
      };
    case 'fallback':
      return inner;
    case 'pick':
    case 'omit':
    case 'partial':
      return amended(inner, { properties: reshaped(inner, name, isAbsent(second) ? 'all' : textsOf(second)) });
    case 'pipe':
      return piped(inner, given.slice(1), at);
    default:
      return undefined;
  }
}

function piped(start: SchemaValue, actions: StaticJsValue[], at: SchemaCall): SchemaValue {
  let result = start;
  for (const action of actions) {
    const next =
      action.kind === 'library' &&
      action.given &&
      applied(result, action.path.join('.'), action.given[0] ?? UNDEFINED, at);
    if (next) result = next;
    // What follows a transformation holds for the input only under some settings of the converter.
    else if (
      action.kind === 'schema' ||
      (action.kind === 'library' && /^(?:raw)?transform$|^to[A-Z]/i.test(action.path.join('.')))
    )
      return amended(result, UNKNOWN_JS);
    else result = amended(result, UNKNOWN_JS);
  }
  return result;
}

function applied(base: SchemaValue, name: string, first: StaticJsValue, at: SchemaCall): SchemaValue | undefined {
  if (NEUTRAL.test(name)) return base;
  const format = FORMATS.get(name);
  if (format) return amended(base, { format: primitive(format, at.site) });
  switch (name) {
    case 'description':
    case 'title':
    case 'examples':
    case 'multipleOf':
      return amended(base, { [name]: first });
    case 'metadata':
      return amended(base, first);
    case 'integer':
      return amended(base, { type: primitive('integer', at.site) });
    case 'regex':
      return amended(base, { pattern: first.kind === 'regex' ? primitive(first.pattern, first.site) : UNKNOWN_JS });
    case 'nonEmpty':
      return applied(base, 'minLength', primitive(1, at.site), at);
    default: {
      const type = jsText(propertyOf(base.schema, 'type'))?.replace('integer', 'number');
      return BOUNDS.get(`${type ?? ''} ${name}`)?.reduce((result, keyword) => bounded(result, keyword, first), base);
    }
  }
}
