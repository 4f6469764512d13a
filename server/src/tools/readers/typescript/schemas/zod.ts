import type { Node } from '@vscode/tree-sitter-wasm';
import { chainedDescriber } from '../edits';
import {
  array,
  isAbsent,
  isOpaque,
  mapMembers,
  propertyOf,
  object,
  only,
  primitive,
  spread,
  jsText,
  truthOf,
  UNDEFINED,
  UNKNOWN_JS,
  type ObjectValue,
  type SchemaValue,
  type Site,
  type StaticJsValue,
} from '../values';
import {
  amended,
  asSchema,
  bounded,
  keysOf,
  libraryValue,
  objectSchema,
  propertiesOf,
  reshaped,
  schemaOf,
  typeOf,
  valuesOf,
  without,
  type SchemaCall,
  type SchemaLibrary,
} from './schema';

export const zod: SchemaLibrary = {
  specifier: /^zod(?:$|[/@\d])/,
  aliases: ['z', 'zod'],
  releaseOf(specifier, rangesOf) {
    if (specifier.endsWith('mini')) return 'mini';
    const asked = rangesOf('zod').map((range) => /^[~^]?([34])[^|]*$/.exec(range)?.[1]);
    return /zod\/?[v@]?([34])\b/.exec(specifier)?.[1] ?? asked.find(Boolean);
  },
  call: callZod,
  read: readZod,
  callMethod: callZodMethod,
  describer: (site, release) => (release === 'mini' ? undefined : chainedDescriber(site, 'describe')),
  bundledExports,
  bundledFunction,
};

/** What zod's functions are called once a bundler has taken them in: `string2`, `_enum$1`, `objectType`. */
const BUNDLED_FUNCTION =
  /^_?(string|number|boolean|object|array|enum|nativeEnum|literal|union|discriminatedUnion|intersection|record|tuple|any|unknown|null|optional|nullable|lazy|preprocess|strictObject|looseObject)(Type)?\$?\d*$/;

const FORMATS = new Map(
  Object.entries({
    email: 'email',
    url: 'uri',
    httpUrl: 'uri',
    uuid: 'uuid',
    uuidv4: 'uuid',
    uuidv7: 'uuid',
    guid: 'uuid',
    datetime: 'date-time',
    date: 'date',
    time: 'time',
    duration: 'duration',
    ipv4: 'ipv4',
    ipv6: 'ipv6',
    hostname: 'hostname',
  }),
);

/** Checks of text that zod spells as a pattern of its own making. */
const PATTERNED =
  /^(?:startsWith|endsWith|includes|cuid2?|ulid|nanoid|emoji|base64(?:url)?|jwt|ip|cidr\w*|e164|(?:lower|upper)case)$/;
/** Methods that leave the schema of the input as it is. */
const NEUTRAL =
  /^(?:refine|superRefine|transform|overwrite|brand|readonly|trim|toLowerCase|toUpperCase|normalize|finite|safe)$/;

const BOUNDS = new Map(
  Object.entries({
    'string min': ['minLength'],
    'string max': ['maxLength'],
    'string length': ['minLength', 'maxLength'],
    'array min': ['minItems'],
    'array max': ['maxItems'],
    'array length': ['minItems', 'maxItems'],
    'number min': ['minimum'],
    'number gte': ['minimum'],
    'number gt': ['exclusiveMinimum'],
    'number max': ['maximum'],
    'number lte': ['maximum'],
    'number lt': ['exclusiveMaximum'],
    'number multipleOf': ['multipleOf'],
    'number step': ['multipleOf'],
  }),
);

const SIGNS = new Map(
  Object.entries({
    positive: 'exclusiveMinimum',
    nonnegative: 'minimum',
    negative: 'exclusiveMaximum',
    nonpositive: 'maximum',
  }),
);
/** A call of one of zod's functions, such as `string` or `coerce.number`. */
function callZod(name: string, given: StaticJsValue[], at: SchemaCall): StaticJsValue {
  const { release } = at.dialect;
  if (name === 'toJSONSchema') return outputSchema(given);
  const made = make(name.replace(/^(?:coerce|iso)\./, ''), name, given, at);
  const options = given.at(-1);
  const takesOptions = given.length > (/object$/i.test(name) || name.endsWith('num') ? 1 : 0);
  if (made.kind !== 'schema' || !takesOptions || options?.kind !== 'object' || !options.members.has('description'))
    return made;
  // Only zod 3 takes a description among the options.
  return release === '4'
    ? made
    : amended(made, { description: release === '3' ? propertyOf(options, 'description') : UNKNOWN_JS });
}

function make(
  kind: string,
  name: string,
  given: StaticJsValue[],
  { dialect, site, invoke }: SchemaCall,
): StaticJsValue {
  const [first = UNDEFINED, second = UNDEFINED] = given;
  const typed = (type: string, keywords: Record<string, StaticJsValue> = {}): SchemaValue =>
    schemaOf({ type: primitive(type, site), ...keywords }, dialect);
  // zod 3 counts whatever accepts `undefined` as optional, and zod 4 does not.
  const lenient = dialect.release === undefined ? undefined : dialect.release === '3';
  const format = name === 'date' || name === 'coerce.date' ? 'date-time' : FORMATS.get(kind);
  if (format) return typed('string', { format: primitive(format, site) });
  if (PATTERNED.test(kind)) return typed('string', { pattern: UNKNOWN_JS });
  switch (kind) {
    case 'string':
    case 'boolean':
      return { ...typed(kind), optional: name === kind ? false : lenient };
    case 'number':
    case 'null':
      return typed(kind);
    case 'int':
    case 'int32':
    case 'bigint':
      return typed('integer');
    case 'stringbool':
      return typed('string');
    case 'any':
    case 'unknown':
      return { ...schemaOf({}, dialect), optional: lenient };
    case 'object':
      return objectSchema(first, dialect, site);
    case 'strictObject':
    case 'looseObject':
      return amended(objectSchema(first, dialect, site), {
        additionalProperties: primitive(kind === 'looseObject', site),
      });
    case 'array':
      return typed('array', { items: asSchema(first, dialect) });
    case 'tuple':
      if (first.kind !== 'array' || first.open || second.kind === 'schema')
        return typed('array', { items: UNKNOWN_JS });
      return typed('array', {
        prefixItems: first,
        minItems: primitive(first.items.length),
        maxItems: primitive(first.items.length),
      });
    case 'record':
    case 'partialRecord':
      return typed('object', {
        additionalProperties: asSchema(second.kind === 'schema' || isOpaque(second) ? second : first, dialect),
      });
    case 'enum':
    case 'nativeEnum':
      return choices(first.kind === 'object' ? valuesOf(first) : first, dialect, site, kind === 'enum');
    case 'literal':
      if (first.kind === 'array') return choices(first, dialect, site, false);
      return schemaOf({ type: typeOf([first], site), const: first }, dialect);
    case 'union':
      return union(first, dialect);
    case 'discriminatedUnion':
      return { ...union(second, dialect), optional: false };
    case 'intersection':
      return schemaOf({ allOf: array([asSchema(first, dialect), asSchema(second, dialect)]) }, dialect);
    case 'optional':
    case 'nullable':
    case 'nullish':
      return callZodMethod(asSchema(first, dialect), kind, [], site);
    case 'lazy':
      return asSchema(invoke(first, []), dialect);
    case 'preprocess':
      return asSchema(second, dialect);
    default:
      return asSchema(UNKNOWN_JS, dialect);
  }
}

/** Unless told otherwise, `z.toJSONSchema` describes the output, where a parameter with a default is always present. */
function outputSchema([schema = UNKNOWN_JS, options]: StaticJsValue[]): StaticJsValue {
  if (schema.kind !== 'schema' || (options?.kind === 'object' && jsText(propertyOf(options, 'io')) === 'input'))
    return schema;
  const properties = propertyOf(schema.schema, 'properties');
  if (properties.kind !== 'object') return schema;
  const filled = mapMembers(properties, (value) =>
    value.kind === 'schema' && value.schema.members.has('default') ? { ...value, optional: undefined } : value,
  );
  return amended(schema, { properties: filled });
}

function choices(
  values: StaticJsValue,
  dialect: SchemaValue['dialect'],
  site: Site,
  isUsuallyText: boolean,
): SchemaValue {
  const type = values.kind === 'array' ? typeOf(values.items, site) : UNKNOWN_JS;
  return schemaOf(
    { type: type === UNKNOWN_JS && isUsuallyText ? primitive('string', site) : type, enum: values },
    dialect,
  );
}

function union(options: StaticJsValue, dialect: SchemaValue['dialect']): SchemaValue {
  const isKnown = options.kind === 'array' && !options.open;
  const optionals = isKnown ? options.items.map((option) => asSchema(option, dialect).optional) : [undefined];
  return {
    ...schemaOf({ anyOf: options }, dialect),
    optional: optionals.includes(true) || (optionals.includes(undefined) ? undefined : false),
  };
}

function readZod(from: SchemaValue, key: string): StaticJsValue {
  const keyword = key === 'shape' ? 'properties' : key === 'element' ? 'items' : key === 'options' ? 'enum' : key;
  if (
    from.schema.members.has(keyword) &&
    ['properties', 'items', 'enum', 'description', 'type'].includes(keyword) &&
    key !== 'enum'
  ) {
    return propertyOf(from.schema, keyword);
  }
  const values = propertyOf(from.schema, 'enum');
  if (!/^(?:[eE]num|Values)$/.test(key) || values.kind !== 'array') return UNKNOWN_JS;
  return object(Object.fromEntries(values.items.map((item) => [jsText(item) ?? '', item])), true);
}

function callZodMethod(receiver: SchemaValue, name: string, given: StaticJsValue[], site: Site): StaticJsValue {
  const base = { ...receiver, site: undefined, owner: undefined };
  const { dialect, schema } = base;
  const [first = UNDEFINED] = given;
  if (NEUTRAL.test(name)) return base;
  switch (name) {
    case 'describe':
      return amended(base, { description: first });
    case 'meta':
      return amended(base, first.kind === 'object' ? only(first, (key) => key !== 'id') : first);
    case 'optional':
      return { ...base, optional: true };
    case 'nonoptional':
      return { ...base, optional: false };
    case 'default':
    case 'prefault':
      return { ...amended(base, { default: first.kind === 'function' ? UNKNOWN_JS : first }), optional: true };
    case 'catch':
      return {
        ...amended(base, { default: UNKNOWN_JS }),
        optional: base.optional === true || dialect?.release === '3' || undefined,
      };
    case 'nullable':
    case 'nullish': {
      const notes = ['description', 'default', 'title'];
      const anyOf = array([without(base, ...notes), schemaOf({ type: primitive('null', site) }, dialect)]);
      const outer = spread(
        only(schema, (key) => notes.includes(key)),
        object({ anyOf }),
      );
      return { ...base, schema: outer, optional: name === 'nullish' || base.optional };
    }
    case 'array': {
      const list = schemaOf({ type: primitive('array', site), items: base }, dialect);
      // zod 3 hands the description of the item on to the list, in some of its versions.
      return dialect?.release !== '4' && schema.members.has('description')
        ? amended(list, { description: UNKNOWN_JS })
        : list;
    }
    case 'or':
      return union(array([base, asSchema(first, dialect)]), dialect);
    case 'and':
      return schemaOf({ allOf: array([base, asSchema(first, dialect)]) }, dialect);
    case 'pipe':
      return base;
    case 'check':
      return amended(base, UNKNOWN_JS);
    case 'toJSONSchema':
      return outputSchema([base, first]);
    default:
      return objectMethod(base, name, first, site) ?? check(base, name, first, site) ?? UNKNOWN_JS;
  }
}

function objectMethod(base: SchemaValue, name: string, first: StaticJsValue, site: Site): StaticJsValue | undefined {
  const shape = propertiesOf(base);
  // zod 4 makes a new schema, without the description of the old one. zod 3 does so only in a merge.
  let renewed = base.dialect?.release === '3' && name !== 'merge' ? base : without(base, 'description');
  if (base.dialect?.release === undefined && base.schema.members.has('description'))
    renewed = amended(base, { description: UNKNOWN_JS });
  const withProperties = (properties: StaticJsValue): StaticJsValue => amended(renewed, { properties });
  switch (name) {
    case 'extend':
    case 'safeExtend':
      return withProperties(spread(shape, first));
    case 'merge':
      return withProperties(
        spread(shape, first.kind === 'schema' ? propertyOf(first.schema, 'properties') : UNKNOWN_JS),
      );
    case 'pick':
    case 'omit':
    case 'partial':
    case 'required':
      return withProperties(reshaped(base, name, maskedKeys(first)));
    case 'strict':
    case 'passthrough':
    case 'loose':
      return amended(base, { additionalProperties: primitive(name !== 'strict', site) });
    case 'strip':
      return without(base, 'additionalProperties');
    case 'catchall':
      return amended(base, { additionalProperties: asSchema(first, base.dialect) });
    case 'keyof':
      return choices(keysOf(shape), base.dialect, site, true);
    default:
      return undefined;
  }
}

function maskedKeys(mask: StaticJsValue): string[] | 'all' | undefined {
  if (isAbsent(mask)) return 'all';
  if (mask.kind !== 'object' || mask.open) return undefined;
  return [...mask.members.keys()].filter((key) => truthOf(propertyOf(mask, key)));
}

function check(base: SchemaValue, name: string, first: StaticJsValue, site: Site): StaticJsValue | undefined {
  const type = jsText(propertyOf(base.schema, 'type'))?.replace('integer', 'number');
  const [format, sign] = [FORMATS.get(name), SIGNS.get(name)];
  if (name === 'int') return amended(base, { type: primitive('integer', site) });
  if (name === 'nonempty') return check(base, 'min', primitive(1, site), site);
  if (name === 'regex')
    return amended(base, { pattern: first.kind === 'regex' ? primitive(first.pattern, first.site) : UNKNOWN_JS });
  if (PATTERNED.test(name)) return amended(base, { pattern: UNKNOWN_JS });
  if (format) return amended(base, { format: primitive(format, site) });
  if (sign) return bounded(base, sign, primitive(0, site));
  const keywords = BOUNDS.get(`${type ?? ''} ${name}`);
  if (keywords) return keywords.reduce((result, keyword) => bounded(result, keyword, first), base);
  return /^(?:min|max|length|[gl]te?)$/.test(name) ? amended(base, UNKNOWN_JS) : undefined;
}

/** The exports of a bundled zod are known by their names, which outlive minifying. */
function bundledExports({ members }: ObjectValue): StaticJsValue | undefined {
  if (!members.has('ZodObject') || !members.has('object')) return undefined;
  return libraryValue({ library: zod, release: members.has('looseObject') ? '4' : '3' });
}

function bundledFunction(name: string, declaration: Node): StaticJsValue | undefined {
  const [, maker, suffix] = BUNDLED_FUNCTION.exec(name) ?? [];
  if (!maker) return undefined;
  if (suffix)
    return /= Zod\S+\.create/.test(declaration.text)
      ? libraryValue({ library: zod, release: '3' }, [maker])
      : undefined;
  const isZods =
    declaration.type === 'function_declaration' && /(?:\(|new )Zod[A-Z]|pipe\S*\(transform/.test(declaration.text);
  return isZods ? libraryValue({ library: zod, release: '4' }, [maker]) : undefined;
}
