import { limitRule } from '../../providers/apply';
import type { Rule } from '../../rule';

export const PROVIDER_RULES: readonly Rule[] = [
  limitRule('provider-name', 'error', 'A tool or parameter name that a provider rejects.'),
  limitRule('provider-envelope', 'error', 'A field that a provider needs is missing, or the tool has the wrong shape.'),
  limitRule('provider-schema', 'error', 'Valid JSON Schema that a provider rejects.'),
  limitRule('strict-schema', 'error', 'A schema that strict mode rejects.'),
  limitRule('provider-limit', 'error', 'More tools, or a larger schema, than a provider takes.'),
  limitRule('implicit-strict', 'warning', 'A Responses tool that becomes strict by leaving `strict` out.'),
  limitRule('description-cut', 'info', 'A description that a host cuts short.'),
  limitRule('host-quirk', 'info', 'Something legal that one host mishandles.'),
];
