import { schemaInPrompt } from '../adaptation';
import type { Provider } from './provider';

const NOT_STRICT = "Anthropic's compatible API ignores `strict`, so arguments were not held to the schema.";
const NO_EFFORT = "Anthropic's compatible API ignores `reasoning_effort`.";

export const anthropic: Provider = {
  name: 'anthropic',
  label: 'Anthropic',
  keyVariable: 'ANTHROPIC_API_KEY',
  tokenVariable: 'ANTHROPIC_AUTH_TOKEN',
  urlVariable: 'ANTHROPIC_BASE_URL',
  baseUrl: 'https://api.anthropic.com/v1',
  apiPath: '/v1',
  api: 'messages',
  listingHeaders: (apiKey) => ({ 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' }),
  adaptations: [
    { ...schemaInPrompt, apply: (plan) => (plan.api === 'messages' ? undefined : schemaInPrompt.apply(plan)) },
  ],
  drops: ({ tools, settings }, api) =>
    api === 'messages'
      ? []
      : [
          ...(tools.some((tool) => tool.strict) ? [NOT_STRICT] : []),
          ...(settings?.reasoning_effort ? [NO_EFFORT] : []),
        ],
  errors: {
    badKey: /anthropic-workspace-id/i,
    spentQuota: /credit.balance/i,
    spendCap: /enforced_spend_limit_reached|specified (\w+ )?API usage limits/i,
    unknownModel: /not_found_error +model/i,
    unparsableCall: /schema_enforcement_failed/i,
  },
};
