/** Which schema keywords each provider takes. The sources and their dates are in lint/providers/limits.ts. */

/** All that Gemini's `parameters` takes. */
export const GEMINI_KEYWORDS: ReadonlySet<string> = new Set([
  ...['type', 'format', 'title', 'description', 'nullable', 'enum', 'default', 'example', 'items', 'anyOf'],
  ...['properties', 'required', 'propertyOrdering', 'pattern', 'minimum', 'maximum'],
  ...['minItems', 'maxItems', 'minLength', 'maxLength', 'minProperties', 'maxProperties'],
]);

export const GEMINI_PARAMETER_NAME = /^[A-Za-z_]\w{0,63}$/;

export const OPENAI_STRICT_REFUSES: ReadonlySet<string> = new Set([
  ...['allOf', 'oneOf', 'not', 'if', 'then', 'else', 'dependentRequired', 'dependentSchemas', 'dependencies'],
  ...['uniqueItems', 'prefixItems', 'additionalItems', 'contains', 'minContains', 'maxContains', 'unevaluatedItems'],
  ...['patternProperties', 'propertyNames', 'minProperties', 'maxProperties', 'unevaluatedProperties'],
  ...['contentEncoding', 'contentMediaType', 'contentSchema', '$anchor', '$dynamicAnchor', '$dynamicRef'],
]);

export const OPENAI_STRICT_FORMATS: ReadonlySet<string> = new Set([
  'date-time',
  'time',
  'date',
  'duration',
  'email',
  'hostname',
  'ipv4',
  'ipv6',
  'uuid',
]);

export const ANTHROPIC_STRICT_REFUSES: ReadonlySet<string> = new Set([
  ...[
    'oneOf',
    'not',
    'minimum',
    'maximum',
    'exclusiveMinimum',
    'exclusiveMaximum',
    'multipleOf',
    'minLength',
    'maxLength',
  ],
  ...['maxItems', 'uniqueItems', 'contains', 'minContains', 'maxContains'],
]);

export const ANTHROPIC_STRICT_FORMATS: ReadonlySet<string> = new Set([...OPENAI_STRICT_FORMATS, 'uri']);

export const BEDROCK_STRICT_REFUSES: ReadonlySet<string> = new Set([
  'minimum',
  'maximum',
  'multipleOf',
  'minLength',
  'maxLength',
]);
