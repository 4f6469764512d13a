import type { Grant } from './oauth';
import type { HttpServer, McpServer } from './server';

/** The way to the user's browser. Either step may throw an error that says why there is none. */
export interface Browser {
  /** Asks the user. Gives the address at which their browser reaches `callback`, or nothing if they decline. */
  offer(offer: SignInOffer): Promise<string | undefined> | string;
  open(url: string): Promise<void> | void;
}

export interface SignInOffer {
  /** The server's URL without secrets, and the origin of the page that would open. */
  server: string;
  page: string;
  /** On the loopback address of this machine. */
  callback: string;
}

/** Where grants outlast the process, each under the URL of its server. */
export interface GrantStore {
  load(url: string): Promise<Grant | undefined>;
  save(url: string, grant: Grant): Promise<void>;
}

export interface SignInHost {
  browser: Browser;
  store?: GrantStore;
}

/** Lets the user sign in to the server, unless it has an `Authorization` header. Nothing happens before a 401. */
export function withAccount(server: McpServer, env: NodeJS.ProcessEnv, host: SignInHost): McpServer {
  if (!('url' in server) || Object.keys(server.headers).some((name) => /^authorization$/i.test(name))) return server;
  return { ...server, account: new Account(server, env, host) };
}

/** The user's sign-in to one server, which all connections of a listing or a job share. */
export class Account {
  /** All that it has held, for no message or result to show. */
  readonly secrets = new Set<string>();
  private grant?: Grant;
  private challenge?: Response;
  private renewing?: Promise<void>;
  private signingIn?: Promise<boolean>;

  constructor(
    readonly server: HttpServer,
    readonly env: NodeJS.ProcessEnv,
    private readonly host: SignInHost,
  ) {}

  private get token(): string | undefined {
    return this.grant?.tokens.access_token;
  }

  /** Sends a request with the token. On a 401, it tries any other that can be had without the user. */
  async authorized(send: (token?: string) => Promise<Response>): Promise<Response> {
    // The second token may be a stored one that has expired, and the third is then its refresh.
    for (let tries = 1; ; tries++) {
      const { token } = this;
      const response = await send(token);
      if (response.status !== 401) return response;
      this.challenge = response;
      if (tries === 3) return response;
      // Calls that are refused together share one refresh, since a refresh token may work only once.
      if (this.token === token) await (this.renewing ??= this.refresh().finally(() => (this.renewing = undefined)));
      if (this.token === token) return response;
      await response.body?.cancel();
    }
  }

  /** False if the server offers no sign-in. The user is asked once, however many calls are refused. */
  signIn(signal: AbortSignal): Promise<boolean> {
    return (this.signingIn ??= import('./oauth').then(async ({ authorize }) => {
      const grant = this.challenge && (await authorize(this, this.challenge, this.host.browser, signal));
      if (grant) await this.keep(grant);
      return grant !== undefined;
    }));
  }

  private async refresh(): Promise<void> {
    const { store } = this.host;
    const refused = this.token;
    // Another job or window may have signed in, refreshed or signed out.
    if (store) this.hold(await store.load(this.server.url));
    const { grant } = this;
    if (!grant || this.token !== refused) return;
    const renewed = await (await import('./oauth')).refreshed(this, grant);
    if (renewed) await this.keep(renewed);
  }

  private async keep(grant: Grant): Promise<void> {
    this.hold(grant);
    await this.host.store?.save(this.server.url, grant);
  }

  private hold(grant: Grant | undefined): void {
    this.grant = grant;
    if (!grant) return;
    const { tokens, client } = grant;
    for (const secret of [tokens.access_token, tokens.refresh_token, tokens.id_token, client.client_secret])
      if (secret) this.secrets.add(secret);
  }
}
