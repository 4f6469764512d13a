import { InputError } from '../base/errors';
import { proxiesFor, type Proxies } from '../base/proxy';
import { listOf } from '../base/text';
import { DEFAULT_TIMEOUT_SECONDS, type Api, EDITOR, isNative, type ModelChoice } from './model';
import type { Provider } from './providers/provider';
import { KNOWN_PROVIDERS } from './providers/registry';

const PROVIDERS = new Map(KNOWN_PROVIDERS.map((provider) => [provider.name, provider]));

const DEFAULT_CONCURRENCY = 4;
const MAX_CONCURRENCY = 1000;
const MAX_TIMEOUT_SECONDS = 86_400;

/** How Google's and Amazon's addresses for OpenAI's API end. No native API lies below one. */
const COMPATIBLE_PATH = /\/(openai(\/v1)?|openapi)\/?$/;

export const LOCAL = 'local';
const NOT_OVER_HTTP = [LOCAL, EDITOR];

/** The headers that let one request in. It may reject with a `ModelFault`. Their values are hidden in the answer. */
export type Authorize = (
  request: { method: string; url: string; body?: string },
  signal?: AbortSignal,
) => Promise<Record<string, string>>;

export interface TokenCommand {
  command: string;
  cwd?: string;
  env: NodeJS.ProcessEnv;
}

/** The part of a choice that is meant for one server. */
type Route = Pick<ModelChoice, 'baseUrl' | 'headers' | 'tokenCommand'>;

/** Everything needed to reach an HTTP provider. */
export interface Endpoint {
  /** Absent behind a label of the user's own. */
  provider?: Provider;
  url: URL;
  api: Api;
  /** The user named the API, so no other may be tried. */
  isApiChosen: boolean;
  isPrompted: boolean;
  needsKey: boolean;
  apiKey?: string;
  /** Takes the place of the key. */
  authorize?: Authorize;
  /** The variable whose token `authorize` sends. */
  tokenVariable?: string;
  /** Takes the place of the key and of `authorize`. */
  tokenCommand?: TokenCommand;
  /** Holds the key at this address, whatever the wire would use. */
  keyHeader?: string;
  /** The address is that of one model. */
  onlyModel?: string;
  /** What `authorize` was made from, to be hidden. */
  secrets: string[];
  headers: Record<string, string>;
  concurrency: number;
  timeoutSeconds: number;
  proxies: Proxies;
}

/** Splits at the first colon, since model names may hold more. */
export function parseSpec(spec: string): { provider: string; name: string } {
  const [provider = '', ...name] = spec.trim().split(':');
  return { provider, name: name.join(':') };
}

/** The provider is a label of the user's own, which only a base URL gives a meaning. */
export function hasOwnLabel(spec: string): boolean {
  const { provider } = parseSpec(spec);
  return !PROVIDERS.has(provider) && !NOT_OVER_HTTP.includes(provider);
}

/**
 * What `model` gets of the one base URL, set of headers and token command that a command gives for all its `models`.
 * They are meant for one server, so among several providers they go to the one that has no address of its own.
 * The others keep their addresses, and so their keys never reach that server.
 */
export function routeFor(model: string, models: readonly string[], given: Route, env: NodeJS.ProcessEnv): Route {
  const own = parseSpec(model).provider;
  const labels = [...new Set([own, ...models.map((spec) => parseSpec(spec).provider)])].filter(
    (label) => !NOT_OVER_HTTP.includes(label),
  );
  const flags = routeFlags(given);
  if (!flags || labels.length < 2) return given;

  const unplaced = labels.filter((label) => addressOf(PROVIDERS.get(label), env) === undefined);
  const isClear = unplaced.length === 1 || (unplaced.length > 1 && !unplaced.some((label) => PROVIDERS.has(label)));
  if (isClear) return unplaced.includes(own) ? given : {};
  const variables = labels.flatMap((label) => PROVIDERS.get(label)?.urlVariable ?? []);
  throw new InputError(
    `${flags} are for one server, but the models are of ${listOf(labels)}. Name that server's models with a label of your own, such as gateway:NAME, or give its address in ${listOf(variables, 'or')}.`,
  );
}

/** The flags that route a model, as a message names them. Undefined if none is given. */
export function routeFlags({ baseUrl, headers = {}, tokenCommand }: Route): string | undefined {
  if (filled(tokenCommand) !== undefined) return '--base-url, --header and --token-command';
  return filled(baseUrl) !== undefined || Object.keys(headers).length > 0 ? '--base-url and --header' : undefined;
}

export function resolveEndpoint(choice: ModelChoice, env: NodeJS.ProcessEnv): Endpoint {
  const label = parseSpec(choice.model).provider;
  const provider = PROVIDERS.get(label);

  const given = filled(choice.baseUrl);
  const address = given ?? addressOf(provider, env);
  if (address === undefined && provider?.regional)
    throw new InputError(`${provider.label} needs a region. Set ${provider.regional.variable}, or give a base URL.`);
  if (address === undefined) {
    throw new InputError(
      provider
        ? `${provider.label} needs the address of your resource. Set ${provider.urlVariable ?? ''}, or give a base URL.`
        : `Unknown provider "${label}" in "${choice.model}". Write provider:name, with one of ${[...PROVIDERS.keys(), ...NOT_OVER_HTTP].join(', ')}, or give the base URL of a compatible server.`,
    );
  }
  const written = parseBaseUrl(address, given ? 'The base URL' : (provider?.urlVariable ?? ''));
  const located = provider?.locate?.(written, choice.api, env);
  const url = located?.url ?? written;
  const home = homeOf(provider, env);
  const isHome = home !== undefined && url.origin === new URL(home).origin;
  // A server that only imitates OpenAI is sure to have Chat Completions alone.
  const usualApi = isHome || provider?.baseUrl === undefined || isNative(provider.api) ? provider?.api : undefined;
  const isPrompted = choice.api === 'prompt';
  const isCompatible = isNative(usualApi) && COMPATIBLE_PATH.test(url.pathname);
  const chosen = isPrompted && !isCompatible ? (provider?.promptApi ?? choice.api) : choice.api;
  const api = chosen ?? located?.api ?? (isCompatible ? undefined : usualApi) ?? 'chat';
  if (provider?.apiPath && !located && !isNative(api) && !hasVersion(url))
    url.pathname = url.pathname.replace(/(\/openai)?\/*$/, provider.apiPath);

  if (typeof (choice.tokenCommand ?? '') !== 'string')
    throw new InputError(`The tokenCommand of "${label}" in toolgauge.endpoints must be one string.`);
  const command = filled(choice.tokenCommand);
  const apiKey = command ? undefined : (filled(choice.apiKey) ?? setting(env, provider?.keyVariable));
  const hasWayIn = Boolean(apiKey ?? command);
  const token = hasWayIn ? undefined : setting(env, provider?.tokenVariable);
  const { headers = {}, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = choice;
  const { concurrency = provider?.concurrency ?? DEFAULT_CONCURRENCY } = choice;
  if (apiKey) checkHeader('authorization', apiKey, 'The API key');
  if (token) checkHeader('authorization', token, 'The token');
  for (const [name, value] of Object.entries(headers)) checkHeader(name, value, 'A header');
  if (command && Object.keys(headers).some((name) => name.toLowerCase() === 'authorization'))
    throw new InputError('Give a token command or an Authorization header, not both.');
  if (!(timeoutSeconds > 0 && timeoutSeconds <= MAX_TIMEOUT_SECONDS))
    throw new InputError(`The time-out must be above 0 and at most ${MAX_TIMEOUT_SECONDS} seconds.`);
  if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > MAX_CONCURRENCY)
    throw new InputError(
      `The concurrency of "${label}" in toolgauge.endpoints must be a whole number from 1 to ${MAX_CONCURRENCY}.`,
    );

  return {
    provider,
    url,
    api,
    isApiChosen: choice.api !== undefined,
    isPrompted,
    needsKey: isHome && provider?.keyVariable !== undefined,
    apiKey,
    authorize: hasWayIn ? undefined : token ? bearing(token) : provider?.authorize?.(env, url),
    tokenVariable: token && provider?.tokenVariable,
    tokenCommand: command === undefined ? undefined : { command, env, cwd: choice.tokenFolder },
    keyHeader: located?.keyHeader,
    onlyModel: located?.onlyModel,
    secrets: provider?.secretVariables?.flatMap((name) => setting(env, name) ?? []) ?? [],
    headers,
    concurrency,
    timeoutSeconds,
    proxies: proxiesFor(url, env),
  };
}

function bearing(token: string): Authorize {
  return () => Promise.resolve({ authorization: `Bearer ${token}` });
}

/** Whether a base URL already names a version of the API, such as /v1 or /v1beta. */
export function hasVersion(url: URL): boolean {
  return /\/v\d\w*(\/|$)/.test(url.pathname);
}

/** An address as messages show it: a query may hold a key. */
export function showUrl(url: URL): string {
  return url.origin + url.pathname.replace(/\/$/, '');
}

/** A blank setting counts as none. */
export function filled(text: string | undefined): string | undefined {
  return text?.trim() === '' ? undefined : text?.trim();
}

function setting(env: NodeJS.ProcessEnv, variable: string | undefined): string | undefined {
  return filled(variable && env[variable]);
}

function homeOf(provider: Provider | undefined, env: NodeJS.ProcessEnv): string | undefined {
  return provider?.regional?.address(env) ?? provider?.baseUrl;
}

/** Where a provider is when no base URL is given. */
function addressOf(provider: Provider | undefined, env: NodeJS.ProcessEnv): string | undefined {
  const value = setting(env, provider?.urlVariable);
  return value === undefined ? homeOf(provider, env) : (provider?.toAddress?.(value) ?? value);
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
