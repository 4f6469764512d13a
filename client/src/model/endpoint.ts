import { homedir } from 'node:os';
import type { SecretStorage } from 'vscode';
import { isLoopback } from '../../../server/src/base/proxy';
import type { ModelChoice } from '../../../server/src/models/model';
import { KNOWN_PROVIDERS } from '../../../server/src/protocol';

/** An entry of `toolgauge.endpoints`. */
export type EndpointSetting = Pick<ModelChoice, 'baseUrl' | 'api' | 'headers' | 'tokenCommand' | 'concurrency'>;

/** What is kept out of the settings. */
export type Credentials = Pick<ModelChoice, 'apiKey' | 'headers'>;

export function providerOf(model: string): string {
  return model.split(':', 1)[0] ?? model;
}

/** Undefined for all but an HTTP URL. */
export function originOf(url: string): string | undefined {
  return /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url).origin : undefined;
}

/** A provider name for a new endpoint, after its host. */
export function nameFor(baseUrl: string, taken: readonly string[]): string {
  const url = new URL(baseUrl);
  const host = isLoopback(url) ? 'localhost' : url.hostname.replace(/[^\w.-]/g, '') || 'endpoint';
  let name = host;
  for (let count = 2; taken.includes(name); count++) name = `${host}-${count}`;
  return name;
}

/** Reads `Name: value`, where the value may be empty. */
export function parseHeader(line: string): [name: string, value: string] | undefined {
  const [, name, value = ''] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:([ -~]*)$/.exec(line) ?? [];
  return name === undefined ? undefined : [name.toLowerCase(), value.trim()];
}

/** The way to one provider. Its credentials are filed under its origin, so they stay behind when its URL changes. */
export class ProviderConnection {
  private readonly endpoint: EndpointSetting;
  /** Undefined where only the server knows the address. Nothing can be stored for such a provider. */
  readonly origin: string | undefined;
  /** Each user has an address of their own, and this one has given none. */
  readonly needsAddress: boolean;
  /** A provider's own service, unlike a server that imitates it, takes no request without a key. */
  readonly needsKey: boolean;
  /** The environment or a token command lets it in. */
  private readonly hasOtherWayIn: boolean;

  constructor(
    readonly provider: string,
    configured: EndpointSetting | undefined,
    private readonly secrets: Pick<SecretStorage, 'get' | 'store' | 'delete'>,
    env: NodeJS.ProcessEnv,
  ) {
    const known = KNOWN_PROVIDERS.find(({ name }) => name === provider);
    // Resolved here, so that the server cannot arrive at another address than the one the key was looked up for.
    const home = known?.regional?.address(env) ?? known?.baseUrl;
    const usual = known?.keyVariable && ((known.urlVariable && env[known.urlVariable]?.trim()) || home);
    const baseUrl = configured?.baseUrl || usual || undefined;
    this.endpoint = {
      baseUrl,
      api: configured?.api,
      headers: configured?.headers,
      tokenCommand: configured?.tokenCommand,
      concurrency: configured?.concurrency,
    };
    this.origin = baseUrl && originOf(baseUrl);
    this.needsAddress = known !== undefined && !baseUrl && !known.baseUrl;
    this.needsKey = known?.keyVariable !== undefined && (!known.baseUrl || originOf(known.baseUrl) === this.origin);
    this.hasOtherWayIn =
      Boolean(configured?.tokenCommand) ||
      [known?.keyVariable, known?.tokenVariable].some((variable) => variable && env[variable]) ||
      (this.origin !== undefined && known?.authorize?.(env, new URL(this.origin)) !== undefined);
  }

  async lacksKey(): Promise<boolean> {
    return this.needsKey && !this.hasOtherWayIn && !(await this.credentials()).apiKey;
  }

  async choose(model: string): Promise<ModelChoice> {
    const { apiKey, headers } = await this.credentials();
    const open = Object.entries(this.endpoint.headers ?? {}).map(
      ([name, value]) => [name.toLowerCase(), value] as const,
    );
    // In the workspace, its own `az.cmd` or module would be found first.
    const tokenFolder = this.endpoint.tokenCommand && homedir();
    return { model, ...this.endpoint, tokenFolder, apiKey, headers: { ...Object.fromEntries(open), ...headers } };
  }

  async credentials(): Promise<Credentials> {
    return JSON.parse((await this.secrets.get(this.secretName)) ?? '{}') as Credentials;
  }

  async store(credentials: Credentials): Promise<void> {
    const isEmpty = !credentials.apiKey && Object.keys(credentials.headers ?? {}).length === 0;
    if (isEmpty || !this.origin) await this.secrets.delete(this.secretName);
    else await this.secrets.store(this.secretName, JSON.stringify(credentials));
  }

  private get secretName(): string {
    return JSON.stringify([this.provider, this.origin]);
  }
}
