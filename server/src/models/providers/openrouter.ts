import type { Provider } from './provider';

export const openrouter: Provider = {
  name: 'openrouter',
  label: 'OpenRouter',
  keyVariable: 'OPENROUTER_API_KEY',
  urlVariable: 'OPENROUTER_BASE_URL',
  baseUrl: 'https://openrouter.ai/api/v1',
  errors: { spentQuota: /-per-day/i, filtered: /requires moderation/i, unknownModel: /no endpoints found for/i },
};
