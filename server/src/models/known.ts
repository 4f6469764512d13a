import type { Api } from './model';

/** A provider that is reached over HTTP and needs no entry in the user's settings. */
export interface KnownProvider {
  /** What comes before the colon in `provider:name`. */
  name: string;
  label: string;
  /** Absent when the provider takes no key. */
  keyVariable?: string;
  /** Names another address than `baseUrl`. */
  urlVariable?: string;
  /** The provider's own service. Absent when each user has an address of their own, and must give it. */
  baseUrl?: string;
  /** The API to use at the provider's own service. */
  api: Api;
}

export const KNOWN_PROVIDERS: readonly KnownProvider[] = [
  {
    name: 'openai',
    label: 'OpenAI',
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
    baseUrl: 'https://api.openai.com/v1',
    api: 'responses',
  },
  {
    name: 'azure',
    label: 'Azure OpenAI',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    urlVariable: 'AZURE_OPENAI_ENDPOINT',
    api: 'responses',
  },
  {
    name: 'anthropic',
    label: 'Anthropic',
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
    baseUrl: 'https://api.anthropic.com/v1',
    api: 'chat',
  },
  {
    name: 'gemini',
    label: 'Google Gemini',
    keyVariable: 'GEMINI_API_KEY',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    api: 'chat',
  },
  {
    name: 'openrouter',
    label: 'OpenRouter',
    keyVariable: 'OPENROUTER_API_KEY',
    urlVariable: 'OPENROUTER_BASE_URL',
    baseUrl: 'https://openrouter.ai/api/v1',
    api: 'chat',
  },
  { name: 'ollama', label: 'Ollama', urlVariable: 'OLLAMA_HOST', baseUrl: 'http://127.0.0.1:11434/v1', api: 'chat' },
];
