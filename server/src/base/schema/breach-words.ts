import { asText, itemsOf, jsonType, type Json } from '../json';
import { code, listOf, literal } from '../text';
import type { Breach } from './validator';

export function withArticle(type: string): string {
  return type === 'null' ? type : `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`;
}

export function typeList(types: readonly Json[]): string {
  return listOf(types.filter((type) => typeof type === 'string').map(withArticle), 'or');
}

/** "the string `"5"`" */
export function typedValue(value: Json): string {
  return value === null ? 'null' : `the ${jsonType(value)} ${literal(value)}`;
}

/** What a value must do to mend a breach, to follow "must": "be at most 10". */
export function demandOf({ keyword, demand }: Breach): string {
  const limit = asText(demand);
  const demands: Record<string, string> = {
    type: `be ${typeList(itemsOf(demand))}`,
    enum: `be ${listOf(itemsOf(demand).map(literal), 'or')}`,
    required: 'be present',
    additionalProperties: 'be left out',
    minimum: `be at least ${limit}`,
    maximum: `be at most ${limit}`,
    exclusiveMinimum: `be above ${limit}`,
    exclusiveMaximum: `be below ${limit}`,
    multipleOf: `be a multiple of ${limit}`,
    minLength: `have a length of at least ${limit}`,
    maxLength: `have a length of at most ${limit}`,
    minItems: `have a length of at least ${limit}`,
    maxItems: `have a length of at most ${limit}`,
    uniqueItems: 'have no item twice',
    pattern: `match ${code(limit)}`,
    format: `have the format ${code(limit)}`,
    oneOf: 'fit exactly one branch of `oneOf`',
  };
  return demands[keyword] ?? `satisfy ${code(keyword)}`;
}
