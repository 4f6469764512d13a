const applyingTo = (types: string[], keywords: string): [string, string[]][] =>
  keywords.split(' ').map((keyword) => [keyword, types]);

/** The keywords that constrain values of some types only, and are ignored for any other. */
export const TYPED_KEYWORDS: ReadonlyMap<string, readonly string[]> = new Map([
  ...applyingTo(['string'], 'minLength maxLength pattern'),
  ...applyingTo(['number', 'integer'], 'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf'),
  ...applyingTo(
    ['array'],
    'items prefixItems additionalItems minItems maxItems uniqueItems contains minContains maxContains',
  ),
  ...applyingTo(['object'], 'properties required patternProperties propertyNames minProperties maxProperties'),
]);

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
