import { describe, expect, onTestFinished, test } from 'vitest';
import { McpLiveServer } from '../../../server/src/eval/runner/live/server';
import { withAccount, type SignInOffer } from '../../../server/src/tools/mcp/account';
import { listServerTools } from '../../../server/src/tools/mcp/list';
import { checkedAddress, type Grant } from '../../../server/src/tools/mcp/oauth';
import { DEPOT_TOOLS } from '../../support/depot';
import { SECRET_MARK, startGuardedServer } from '../../support/guarded-server';
import { serveHttp } from './support';

const failure = (work: Promise<unknown>) =>
  work.then(
    () => expect.unreachable(),
    (error: Error) => error.message,
  );

/** A guarded server, and a user who agrees and whose browser follows each redirect. */
async function setUp() {
  const guarded = await startGuardedServer();
  onTestFinished(guarded.close);
  const user = { agrees: true, visit: (url: string): Promise<unknown> => fetch(url) };
  const offers: SignInOffer[] = [];
  const stored = new Map<string, Grant>();
  const host = {
    browser: {
      offer: async (offer: SignInOffer) => (offers.push(offer), user.agrees ? offer.callback : undefined),
      open: async (url: string) => void (await user.visit(url)),
    },
    store: {
      load: async (url: string) => stored.get(url),
      save: async (url: string, grant: Grant) => void stored.set(url, grant),
    },
  };
  const list = ({ url = guarded.url, headers = {}, signal = new AbortController().signal } = {}) =>
    listServerTools(withAccount({ url, headers }, {}, host), { env: {}, signal }).then(({ tools }) => tools);
  async function live() {
    const among = DEPOT_TOOLS.map(({ name }) => name);
    const options = { mode: 'read', risks: new Map(), among, env: {}, tell: () => undefined } as const;
    const server = await McpLiveServer.start(withAccount({ url: guarded.url, headers: {} }, {}, host), options);
    onTestFinished(() => server.close());
    const session = await server.open();
    return (times = 1) => Promise.all(Array.from({ length: times }, () => session.call('find_part', { name: 'bell' })));
  }
  return { ...guarded, user, offers, stored, list, live };
}

describe('a listing', () => {
  test('signs in once, then uses the stored token, then refreshes it', async () => {
    const { list, offers, grants, expire, revoke, url, authority } = await setUp();
    expect(await list()).toEqual(DEPOT_TOOLS);
    expect(offers).toEqual([{ server: url, page: authority.origin, callback: expect.stringContaining('127.0.0.1') }]);
    await expect(fetch(offers[0].callback)).rejects.toThrow();
    await list();
    expect(grants).toEqual(['authorization_code']);

    for (let times = 0; times < 2; times++) {
      expire();
      expect(await list()).toEqual(DEPOT_TOOLS);
    }
    expect(grants).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);
    expect(offers).toHaveLength(1);

    revoke();
    expect(await list()).toEqual(DEPOT_TOOLS);
    expect(offers).toHaveLength(2);
  });

  test('takes no answer with another state, and waits on for the right one', async () => {
    const { list, user, authority } = await setUp();
    const statuses: number[] = [];
    user.visit = async (url) => {
      const right = new URL((await fetch(url, { redirect: 'manual' })).headers.get('location')!);
      for (const query of ['code=planted&state=wrong', 'code=planted', right.search])
        statuses.push((await fetch(Object.assign(new URL(right), { search: query }))).status);
    };
    expect(await list()).toEqual(DEPOT_TOOLS);
    expect(statuses).toEqual([400, 400, 200]);
    expect(JSON.stringify(authority.requests)).not.toContain('planted');
  });

  test('sends no code that comes back from another issuer', async () => {
    const { list, user, authority } = await setUp();
    user.visit = async (url) => {
      const back = new URL((await fetch(url, { redirect: 'manual' })).headers.get('location')!);
      back.searchParams.set('iss', 'https://other.example');
      await fetch(back);
    };
    expect(await failure(list())).toMatch(/sign-in, which failed.*issuer/i);
    expect(authority.requests.map(({ url }) => url.pathname)).not.toContain('/token');
  });

  test.each([
    [{ denies: true }, /access_denied: Not for you.*--mcp-header/],
    [{ refusesCodes: true }, /invalid_grant: authorization_code \*\*\* \*\*\*/],
    [{ page: () => 'file:///tmp/page' }, /names file:\/\/, and a sign-in goes only to https/],
  ])('says why it failed with %o, and keeps and shows no secret', async (given, expected) => {
    const { list, settings, stored } = await setUp();
    Object.assign(settings, given);
    const message = await failure(list());
    expect(message).toMatch(expected);
    expect(message).not.toContain(SECRET_MARK);
    expect(stored.size).toBe(0);
  });

  test('registers no client if the user declines', async () => {
    const { list, user, authority } = await setUp();
    user.agrees = false;
    expect(await failure(list())).toContain('you declined');
    expect(authority.requests.map(({ verb }) => verb)).toEqual(['GET']);
  });

  test('stops listening when it is cancelled', async () => {
    const { list, user, offers } = await setUp();
    const cancel = new AbortController();
    user.visit = () => new Promise(() => cancel.abort('enough'));
    await expect(list({ signal: cancel.signal })).rejects.toBe('enough');
    await expect(fetch(offers[0].callback)).rejects.toThrow();
  });

  test('sends a given Authorization header, and never the stored token in its place', async () => {
    const { list, offers } = await setUp();
    await list();
    expect(await failure(list({ headers: { authorization: 'Bearer given-token' } }))).toContain('HTTP 401');
    expect(offers).toHaveLength(1);
  });

  test('offers no sign-in to a server without OAuth, and sends it no token of another', async () => {
    const { list, offers } = await setUp();
    await list();
    const other = await serveHttp((_, response) => response.writeHead(401).end('Give a key'));
    expect(await failure(list({ url: other.url }))).toMatch(/HTTP 401.*--mcp-header.*Give a key/s);
    expect(JSON.stringify(other.requests)).not.toContain(SECRET_MARK);
    expect(offers).toHaveLength(1);
  });

  test('sends each secret only to the one that it is for', async () => {
    const { list, expire, stored, url, mcp, authority } = await setUp();
    const headers = { 'X-Api-Key': 'own-header' };
    await list({ headers });
    const { tokens, client } = stored.get(url)!;
    expire();
    await list({ headers });
    const [toServer, toAuthority] = [mcp, authority].map(({ requests }) => JSON.stringify(requests));
    const secrets = ['own-header', tokens.access_token, tokens.refresh_token!, client.client_secret!];
    expect(secrets.map((secret) => toServer.includes(secret))).toEqual([true, true, false, false]);
    expect(secrets.map((secret) => toAuthority.includes(secret))).toEqual([false, false, true, true]);
  });
});

describe('live calls', () => {
  test('share one refresh, are carried out once each, and hide every token', async () => {
    const { live, expire, grants, calls } = await setUp();
    const call = await live();
    const before = await call();
    expire();
    const answers = JSON.stringify([before, await call(8)]);
    expect(grants).toEqual(['authorization_code', 'refresh_token']);
    expect(calls).toHaveLength(9);
    expect(answers.match(/for \*\*\*/g)?.length).toBeGreaterThanOrEqual(9);
    expect(answers).not.toContain(SECRET_MARK);
  });

  test('share one sign-in where only calls need it', async () => {
    const { live, settings, offers, calls } = await setUp();
    settings.listsForAnyone = true;
    const call = await live();
    expect(offers).toEqual([]);
    await call(8);
    expect([offers.length, calls.length]).toEqual([1, 8]);
  });

  test('do not bring back a sign-in that was forgotten meanwhile', async () => {
    const { live, stored, expire, grants } = await setUp();
    const call = await live();
    stored.clear();
    expire();
    expect(await failure(call())).toContain('HTTP 401');
    expect([stored.size, grants.length]).toEqual([0, 1]);
  });
});

test.each([
  ['https://id.example/a', 'https://shop.example/mcp', true],
  ['https://id.example/a', 'http://localhost:1/mcp', true],
  ['http://127.0.0.1:2/a', 'http://localhost:1/mcp', true],
  ['http://id.example/a', 'http://localhost:1/mcp', false],
  ['http://127.0.0.1:2/a', 'https://shop.example/mcp', false],
  ['https://localhost/a', 'https://shop.example/mcp', false],
  ['vscode://localhost/a', 'http://localhost:1/mcp', false],
  ['javascript:alert(1)', 'https://shop.example/mcp', false],
])('%s may be named by %s: %s', (address, server, isAllowed) => {
  if (isAllowed) expect(checkedAddress(address, server).href).toBe(address);
  else expect(() => checkedAddress(address, server)).toThrow('goes only to https');
});
