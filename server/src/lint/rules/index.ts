import type { Rule } from '../rule';
import { HANDLER_RULES } from './handler';
import { PROVIDER_RULES } from './provider';
import { SCHEMA_RULES } from './schema';
import { WORDING_RULES } from './wording';

/** By the page of docs/rules that explains them. */
const PAGES = { schema: SCHEMA_RULES, providers: PROVIDER_RULES, wording: WORDING_RULES, handlers: HANDLER_RULES };

export const RULES: readonly Rule[] = Object.values(PAGES).flat();

/** Where a rule is explained, from the package's root. */
export function docsOf(id: string): string {
  const [page = 'schema'] = Object.entries(PAGES).find(([, rules]) => rules.some((rule) => rule.id === id)) ?? [];
  return `docs/rules/${page}.md#${id}`;
}
