import type { Provider } from './provider';

export const openai: Provider = {
  name: 'openai',
  label: 'OpenAI',
  keyVariable: 'OPENAI_API_KEY',
  urlVariable: 'OPENAI_BASE_URL',
  baseUrl: 'https://api.openai.com/v1',
  api: 'responses',
  errors: { spentQuota: /insufficient_quota|billing_hard_limit/i, unknownModel: /model_not_found/i },
};
