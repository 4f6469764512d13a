import type { Invoke } from './builtins';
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
  type Site,
  type StaticJsValue,
  type ZodFlavour,
  type ZodValue,
} from './values';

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

const SIGNS = new Map(
  Object.entries({
    positive: 'exclusiveMinimum',
    nonnegative: 'minimum',
    negative: 'exclusiveMaximum',
    nonpositive: 'maximum',
  }),
);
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

function zod(keywords: Record<string, StaticJsValue>, flavour: ZodFlavour): ZodValue {
  return { kind: 'zod', schema: object(keywords), optional: false, flavour };
}

function asZod(value: StaticJsValue, flavour: ZodFlavour): ZodValue {
  return value.kind === 'zod'
    ? { ...value, site: undefined }
    : { kind: 'zod', schema: object({}, true), optional: undefined, flavour };
}

function amended(base: ZodValue, keywords: Record<string, StaticJsValue> | StaticJsValue): ZodValue {
  return { ...base, schema: spread(base.schema, isValue(keywords) ? keywords : object(keywords)) };
}

const isValue = (value: Record<string, StaticJsValue> | StaticJsValue): value is StaticJsValue =>
  typeof value.kind === 'string';
const without = (base: ZodValue, ...keys: string[]): ZodValue => ({
  ...base,
  schema: only(base.schema, (key) => !keys.includes(key)),
});
const shapeOf = (value: StaticJsValue): ObjectValue => (value.kind === 'object' ? value : object({}, !isAbsent(value)));

/** `z.object(shape)`, which is also what the MCP SDK makes of a bare shape. */
export function zodObject(shape: StaticJsValue, flavour: ZodFlavour, site?: Site): ZodValue {
  return zod({ type: primitive('object', site), properties: shapeOf(shape) }, flavour);
}

/** A call of one of zod's functions, such as `string` or `coerce.number`. */
export function callZod(
  name: string,
  given: StaticJsValue[],
  flavour: ZodFlavour,
  site: Site,
  call: Invoke,
): StaticJsValue {
  if (name === 'toJSONSchema') return outputSchema(given);
  const made = make(name.replace(/^(?:coerce|iso)\./, ''), name, given, flavour, site, call);
  const options = given.at(-1);
  const takesOptions = given.length > (/object$/i.test(name) || name.endsWith('num') ? 1 : 0);
  if (made.kind !== 'zod' || !takesOptions || options?.kind !== 'object' || !options.members.has('description'))
    return made;
  // Only zod 3 takes a description among the options.
  return flavour === 4
    ? made
    : amended(made, { description: flavour === 3 ? propertyOf(options, 'description') : UNKNOWN_JS });
}

function make(
  kind: string,
  name: string,
  given: StaticJsValue[],
  flavour: ZodFlavour,
  site: Site,
  call: Invoke,
): StaticJsValue {
  const [first = UNDEFINED, second = UNDEFINED] = given;
  const typed = (type: string, keywords: Record<string, StaticJsValue> = {}): ZodValue =>
    zod({ type: primitive(type, site), ...keywords }, flavour);
  // zod 3 counts whatever accepts `undefined` as optional, and zod 4 does not.
  const lenient = flavour === undefined ? undefined : flavour === 3;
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
      return { ...zod({}, flavour), optional: lenient };
    case 'object':
      return zodObject(first, flavour, site);
    case 'strictObject':
    case 'looseObject':
      return amended(zodObject(first, flavour, site), {
        additionalProperties: primitive(kind === 'looseObject', site),
      });
    case 'array':
      return typed('array', { items: asZod(first, flavour) });
    case 'tuple':
      if (first.kind !== 'array' || first.open || second.kind === 'zod') return typed('array', { items: UNKNOWN_JS });
      return typed('array', {
        prefixItems: first,
        minItems: primitive(first.items.length),
        maxItems: primitive(first.items.length),
      });
    case 'record':
    case 'partialRecord':
      return typed('object', {
        additionalProperties: asZod(second.kind === 'zod' || isOpaque(second) ? second : first, flavour),
      });
    case 'enum':
    case 'nativeEnum':
      return choices(first.kind === 'object' ? valuesOf(first) : first, flavour, site, kind === 'enum');
    case 'literal':
      if (first.kind === 'array') return choices(first, flavour, site, false);
      return zod({ type: typeOf([first], site), const: first }, flavour);
    case 'union':
      return union(first, flavour);
    case 'discriminatedUnion':
      return { ...union(second, flavour), optional: false };
    case 'intersection':
      return zod({ allOf: array([asZod(first, flavour), asZod(second, flavour)]) }, flavour);
    case 'optional':
    case 'nullable':
    case 'nullish':
      return callZodMethod(asZod(first, flavour), kind, [], site);
    case 'lazy':
      return asZod(call(first, []), flavour);
    case 'preprocess':
      return asZod(second, flavour);
    default:
      return asZod(UNKNOWN_JS, flavour);
  }
}

/** Unless told otherwise, `z.toJSONSchema` describes the output, where a parameter with a default is always present. */
function outputSchema([schema = UNKNOWN_JS, options]: StaticJsValue[]): StaticJsValue {
  if (schema.kind !== 'zod' || (options?.kind === 'object' && jsText(propertyOf(options, 'io')) === 'input'))
    return schema;
  const properties = propertyOf(schema.schema, 'properties');
  if (properties.kind !== 'object') return schema;
  const filled = mapMembers(properties, (value) =>
    value.kind === 'zod' && value.schema.members.has('default') ? { ...value, optional: undefined } : value,
  );
  return amended(schema, { properties: filled });
}

function valuesOf({ members, open, site }: ObjectValue): StaticJsValue {
  return {
    ...array(
      [...members.values()].map(({ value }) => value()),
      open,
    ),
    site,
  };
}

function typeOf(values: StaticJsValue[], site: Site): StaticJsValue {
  const types = new Set(
    values.map((item) => (item.kind !== 'primitive' ? undefined : item.value === null ? 'null' : typeof item.value)),
  );
  if (types.has(undefined) || types.size === 0) return UNKNOWN_JS;
  return types.size === 1 ? primitive([...types][0], site) : UNDEFINED;
}

function choices(values: StaticJsValue, flavour: ZodFlavour, site: Site, isUsuallyText: boolean): ZodValue {
  const type = values.kind === 'array' ? typeOf(values.items, site) : UNKNOWN_JS;
  return zod({ type: type === UNKNOWN_JS && isUsuallyText ? primitive('string', site) : type, enum: values }, flavour);
}

function union(options: StaticJsValue, flavour: ZodFlavour): ZodValue {
  const isKnown = options.kind === 'array' && !options.open;
  const optionals = isKnown ? options.items.map((option) => asZod(option, flavour).optional) : [undefined];
  return {
    ...zod({ anyOf: options }, flavour),
    optional: optionals.includes(true) || (optionals.includes(undefined) ? undefined : false),
  };
}

export function readZod(from: ZodValue, key: string): StaticJsValue {
  const keyword = key === 'shape' ? 'properties' : key === 'element' ? 'items' : key === 'options' ? 'enum' : key;
  if (
    from.schema.members.has(keyword) &&
    ['properties', 'items', 'enum', 'description', 'type'].includes(keyword) &&
    key !== 'enum'
  ) {
    return propertyOf(from.schema, keyword);
  }
  const values = propertyOf(from.schema, 'enum');
  if (key !== 'enum' || values.kind !== 'array') return UNKNOWN_JS;
  return object(Object.fromEntries(values.items.map((item) => [jsText(item) ?? '', item])), true);
}

export function callZodMethod(receiver: ZodValue, name: string, given: StaticJsValue[], site: Site): StaticJsValue {
  const base = { ...receiver, site: undefined, owner: undefined };
  const { flavour, schema } = base;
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
        optional: base.optional === true || flavour === 3 || undefined,
      };
    case 'nullable':
    case 'nullish': {
      const notes = ['description', 'default', 'title'];
      const anyOf = array([without(base, ...notes), zod({ type: primitive('null', site) }, flavour)]);
      const outer = spread(
        only(schema, (key) => notes.includes(key)),
        object({ anyOf }),
      );
      return { ...base, schema: outer, optional: name === 'nullish' || base.optional };
    }
    case 'array': {
      const list = zod({ type: primitive('array', site), items: base }, flavour);
      // zod 3 hands the description of the item on to the list, in some of its versions.
      return flavour !== 4 && schema.members.has('description') ? amended(list, { description: UNKNOWN_JS }) : list;
    }
    case 'or':
      return union(array([base, asZod(first, flavour)]), flavour);
    case 'and':
      return zod({ allOf: array([base, asZod(first, flavour)]) }, flavour);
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

function objectMethod(base: ZodValue, name: string, first: StaticJsValue, site: Site): StaticJsValue | undefined {
  const shape = shapeOf(propertyOf(base.schema, 'properties'));
  // zod 4 makes a new schema, without the description of the old one. zod 3 does so only in a merge.
  let renewed = base.flavour === 3 && name !== 'merge' ? base : without(base, 'description');
  if (base.flavour === undefined && base.schema.members.has('description'))
    renewed = amended(base, { description: UNKNOWN_JS });
  const reshaped = (properties: StaticJsValue): StaticJsValue => amended(renewed, { properties });
  const isMasked = (key: string): boolean => first.kind !== 'object' || truthOf(propertyOf(first, key)) === true;
  const hasMask = isAbsent(first) || (first.kind === 'object' && !first.open);
  switch (name) {
    case 'extend':
    case 'safeExtend':
      return reshaped(spread(shape, first));
    case 'merge':
      return reshaped(spread(shape, first.kind === 'zod' ? propertyOf(first.schema, 'properties') : UNKNOWN_JS));
    case 'pick':
    case 'omit':
      return reshaped(hasMask ? only(shape, (key) => isMasked(key) === (name === 'pick')) : UNKNOWN_JS);
    case 'partial':
    case 'required': {
      const optional = hasMask ? name === 'partial' : undefined;
      return reshaped(
        mapMembers(shape, (value, key) => (isMasked(key) ? { ...asZod(value, base.flavour), optional } : value)),
      );
    }
    case 'strict':
    case 'passthrough':
    case 'loose':
      return amended(base, { additionalProperties: primitive(name !== 'strict', site) });
    case 'strip':
      return without(base, 'additionalProperties');
    case 'catchall':
      return amended(base, { additionalProperties: asZod(first, base.flavour) });
    case 'keyof':
      return choices(
        array(
          [...shape.members.keys()].map((key) => primitive(key)),
          shape.open,
        ),
        base.flavour,
        site,
        true,
      );
    default:
      return undefined;
  }
}

function check(base: ZodValue, name: string, first: StaticJsValue, site: Site): StaticJsValue | undefined {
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

/** Of two bounds on one side, the tighter holds. */
function bounded(base: ZodValue, keyword: string, bound: StaticJsValue): ZodValue {
  const earlier = propertyOf(base.schema, keyword);
  if (earlier.kind !== 'primitive' || bound.kind !== 'primitive' || isAbsent(earlier))
    return amended(base, { [keyword]: bound });
  const isTighter = Number(bound.value) > Number(earlier.value) === /min/i.test(keyword);
  return isTighter ? amended(base, { [keyword]: bound }) : base;
}

/** The JSON Schema that zod gives, with `required` worked out. */
export function zodJsonSchema({ schema }: ZodValue): ObjectValue {
  const written = schema.members.get('properties')?.value();
  if (!written) return schema;
  const properties = shapeOf(written);
  const entries = [...properties.members].map(([name, { value, key, maybe }]) => {
    const parameter = value();
    const optional = parameter.kind === 'zod' ? parameter.optional : undefined;
    return { name: primitive(name, key), optional: maybe && !optional ? undefined : optional };
  });
  const required = array(
    entries.filter(({ optional }) => optional === false).map(({ name }) => name),
    properties.open || entries.some(({ optional }) => optional === undefined),
  );
  return required.open || required.items.length > 0 ? spread(schema, object({ required })) : schema;
}
