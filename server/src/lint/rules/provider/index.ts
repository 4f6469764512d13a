import type { Rule } from '../../rule';

export const PROVIDER_RULES: readonly Rule[] = [];
