import { InputError } from '../base/errors';
import type { Api, ModelChoice } from './model';

interface Provider {
  /** The provider's own service, and the API to use there. Every other server gets Chat Completions. */
  home: { baseUrl: string; api: Api; needsKey: boolean };
  concurrency?: number;
  keyVariable?: string;
  urlVariable?: string;
  /** Turns the value of `urlVariable` into a base URL, when it is not one already. */
  toBaseUrl?: (value: string) => string;
  /** What to do when nothing answers, and when the model is not there. */
  advice?: { unreachable: string; unknownModel: (name: string) => string };
}

const PROVIDERS = new Map<string, Provider>([
  [
    'openai',
    {
      home: { baseUrl: 'https://api.openai.com/v1', api: 'responses', needsKey: true },
      keyVariable: 'OPENAI_API_KEY',
      urlVariable: 'OPENAI_BASE_URL',
    },
  ],
  [
    'ollama',
    {
      home: { baseUrl: 'http://127.0.0.1:11434/v1', api: 'chat', needsKey: false },
      // Ollama queues what it cannot serve at once, and a queued request may time out.
      concurrency: 1,
      urlVariable: 'OLLAMA_HOST',
      toBaseUrl: ollamaBaseUrl,
      advice: {
        unreachable: 'Start Ollama with `ollama serve`, or set OLLAMA_HOST to its address.',
        unknownModel: (name) => `Check the name, or fetch it with \`ollama pull ${name}\`.`,
      },
    },
  ],
]);

const DEFAULT_CONCURRENCY = 4;

export const LOCAL = 'local';

/** Everything needed to reach an HTTP provider. */
export interface Endpoint extends Pick<Provider, 'keyVariable' | 'advice'> {
  url: URL;
  api: Api;
  needsKey: boolean;
  concurrency: number;
  apiKey?: string;
  headers: Record<string, string>;
}

/** Splits at the first colon, since model names may hold more. */
export function parseSpec(spec: string): { provider: string; name: string } {
  const [provider = '', ...name] = spec.trim().split(':');
  return { provider, name: name.join(':') };
}

export function resolveEndpoint(choice: ModelChoice, env: NodeJS.ProcessEnv): Endpoint {
  const label = parseSpec(choice.model).provider;
  const provider = PROVIDERS.get(label);
  const setting = (variable: string | undefined): string | undefined => filled(variable && env[variable]);

  const fromEnv = setting(provider?.urlVariable);
  const given = filled(choice.baseUrl);
  const baseUrl = given ?? (fromEnv && (provider?.toBaseUrl?.(fromEnv) ?? fromEnv)) ?? provider?.home.baseUrl;
  if (baseUrl === undefined) {
    const known = [...PROVIDERS.keys(), LOCAL].join(', ');
    throw new InputError(
      `Unknown provider "${label}" in "${choice.model}". Write provider:name, with one of ${known}, or give the base URL of a compatible server.`,
    );
  }
  const url = parseBaseUrl(baseUrl, given ? 'The base URL' : (provider?.urlVariable ?? ''));
  const home = provider && url.origin === new URL(provider.home.baseUrl).origin ? provider.home : undefined;

  const apiKey = filled(choice.apiKey) ?? setting(provider?.keyVariable);
  const headers = choice.headers ?? {};
  if (apiKey) checkHeader('authorization', apiKey, 'The API key');
  for (const [name, value] of Object.entries(headers)) checkHeader(name, value, 'A header');

  return {
    url,
    api: choice.api ?? home?.api ?? 'chat',
    needsKey: home?.needsKey ?? false,
    concurrency: provider?.concurrency ?? DEFAULT_CONCURRENCY,
    apiKey,
    headers,
    keyVariable: provider?.keyVariable,
    advice: provider?.advice,
  };
}

/** An address as messages show it: a query may hold a key. */
export function showUrl(url: URL): string {
  return url.origin + url.pathname.replace(/\/$/, '');
}

/** A blank setting counts as none. */
export function filled(text: string | undefined): string | undefined {
  return text?.trim() === '' ? undefined : text?.trim();
}

/** Ollama takes a bare host, with or without a port. */
function ollamaBaseUrl(host: string): string {
  const address = host.includes('://') ? host : `http://${host}${/:\d+(\/|$)/.test(host) ? '' : ':11434'}`;
  return `${address.replace(/(\/v1)?\/*$/, '')}/v1`;
}

function parseBaseUrl(text: string, source: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new InputError(`${source} must be an http:// or https:// address, such as http://localhost:8080/v1.`);
  }
  if (url.username || url.password) {
    throw new InputError(`${source} must not hold a user name or password. Give an Authorization header instead.`);
  }
  return url;
}

/** Checked here, because the error that `fetch` would throw quotes the value. */
function checkHeader(name: string, value: string, what: string): void {
  try {
    new Headers([[name, value]]);
  } catch {
    throw new InputError(`${what} holds a character that HTTP does not allow, such as a line break. Enter it again.`);
  }
}
