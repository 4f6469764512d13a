import { schemaInPrompt } from '../adaptation';
import type { Provider } from './provider';

const NOT_STRICT = "Anthropic's compatible API ignores `strict`, so arguments were not held to the schema.";

export const anthropic: Provider = {
  name: 'anthropic',
  label: 'Anthropic',
  keyVariable: 'ANTHROPIC_API_KEY',
  urlVariable: 'ANTHROPIC_BASE_URL',
  baseUrl: 'https://api.anthropic.com/v1',
  apiPath: '/v1',
  listingHeaders: (apiKey) => ({ 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' }),
  adaptations: [schemaInPrompt],
  drops: ({ tools }) => (tools.some((tool) => tool.strict) ? [NOT_STRICT] : []),
  errors: { badKey: /anthropic-workspace-id/i, spentQuota: /credit.balance/i, unknownModel: /not_found_error model/i },
};
