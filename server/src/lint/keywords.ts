import { tableOf } from '../base/collections';

/** The keywords that constrain values of some types only, and are ignored for any other. */
export const TYPED_KEYWORDS: ReadonlyMap<string, readonly string[]> = tableOf({
  'minLength maxLength pattern': ['string'],
  'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf': ['number', 'integer'],
  'items prefixItems additionalItems minItems maxItems uniqueItems contains minContains maxContains': ['array'],
  'properties required patternProperties propertyNames minProperties maxProperties': ['object'],
});

/** Every keyword of JSON Schema from draft-04 on, and those of OpenAPI that tool schemas inherit. */
export const KEYWORDS: ReadonlySet<string> = new Set([
  ...TYPED_KEYWORDS.keys(),
  ...'type enum const format title description default examples deprecated readOnly writeOnly'.split(' '),
  ...'anyOf oneOf allOf not if then else dependencies dependentRequired dependentSchemas'.split(' '),
  ...'additionalProperties unevaluatedProperties unevaluatedItems contentEncoding contentMediaType contentSchema'.split(
    ' ',
  ),
  ...'$schema $id id $ref $defs definitions $anchor $comment $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor $vocabulary'.split(
    ' ',
  ),
  ...'nullable example discriminator propertyOrdering'.split(' '),
]);
