import type { JsonObject } from '../../base/json';

const keyword = (type: string, description: string, more: JsonObject = {}): JsonObject => ({
  type,
  description,
  ...more,
});

export const TYPE_NAMES = ['string', 'integer', 'number', 'boolean', 'array', 'object', 'null'];
const FORMATS = ['date', 'date-time', 'time', 'duration', 'email', 'uri', 'uuid', 'hostname', 'ipv4', 'ipv6'];

const NUMERIC = {
  minimum: keyword('number', 'The least value'),
  maximum: keyword('number', 'The greatest value'),
  exclusiveMinimum: keyword('number', 'The value must be above this'),
  exclusiveMaximum: keyword('number', 'The value must be below this'),
  multipleOf: keyword('number', 'The step between values'),
};

/** The keywords of JSON Schema that serve a tool, each as a schema of its value. */
export const COMMON_KEYWORDS: JsonObject = {
  type: keyword('string', 'The kind of value'),
  description: keyword('string', 'What the model should put here'),
  enum: keyword('array', 'The only values allowed'),
  default: { description: 'What applies when it is left out' },
  const: { description: 'The one value allowed' },
  examples: keyword('array', 'Sample values'),
  title: keyword('string', 'A short label'),
  $ref: keyword('string', 'A schema that is defined elsewhere in this one'),
  anyOf: keyword('array', 'At least one of these schemas holds'),
  oneOf: keyword('array', 'Exactly one of these schemas holds'),
  allOf: keyword('array', 'All of these schemas hold'),
};

export const ROOT_KEYWORDS: JsonObject = { $defs: keyword('object', 'Schemas for $ref to point to') };

export const KEYWORDS_BY_TYPE: Record<string, JsonObject> = {
  object: {
    properties: keyword('object', 'The parameters, by name'),
    required: keyword('array', 'The parameters that every call must give'),
    additionalProperties: keyword('boolean', 'Whether other names are allowed'),
    minProperties: keyword('integer', 'The least number of members'),
    maxProperties: keyword('integer', 'The greatest number of members'),
  },
  array: {
    items: keyword('object', 'The schema of each item'),
    minItems: keyword('integer', 'The least number of items'),
    maxItems: keyword('integer', 'The greatest number of items'),
    uniqueItems: keyword('boolean', 'Whether items must differ'),
  },
  string: {
    format: keyword('string', 'A well-known form of text', { enum: FORMATS }),
    pattern: keyword('string', 'A regular expression that the text must match'),
    minLength: keyword('integer', 'The least number of characters'),
    maxLength: keyword('integer', 'The greatest number of characters'),
  },
  number: NUMERIC,
  integer: NUMERIC,
};
