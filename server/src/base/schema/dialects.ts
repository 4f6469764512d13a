import type { JsonObject } from '../json';

const DIALECTS = ['draft-04', 'draft-07', '2019-09', '2020-12'] as const;
export type Dialect = (typeof DIALECTS)[number];

export function declaredDialect({ $schema }: JsonObject): Dialect | undefined {
  if (typeof $schema !== 'string') return undefined;
  // Draft-07 only adds keywords to draft-06.
  return DIALECTS.find((name) => $schema.replace('draft-06', 'draft-07').includes(name));
}
