import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { DEPOT_TOOLS } from './depot';
import { answer } from './mcp-server.mjs';

type Seen = { verb?: string; url: URL; headers: IncomingHttpHeaders; body: string };

const json = (response: ServerResponse, status: number, body: unknown) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

async function serve(handle: (seen: Seen, response: ServerResponse) => unknown) {
  const requests: Seen[] = [];
  const server = createServer(async (request, response) => {
    const { method: verb, headers } = request;
    const seen = { verb, url: new URL(request.url!, origin), headers, body: await text(request) };
    requests.push(seen);
    handle(seen, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, requests, close: () => server.close().closeAllConnections() };
}

/** Every token, code and client secret that the authorisation server gives has this in it. */
export const SECRET_MARK = 'hush';
const secret = () => `${SECRET_MARK}-${randomUUID()}`;

/**
 * The depot's tools behind OAuth, and their authorisation server on another port. Its page agrees at once, and a refresh
 * token works once. Both quote the secrets that they are sent, as careless servers do.
 */
export async function startGuardedServer() {
  const settings = {
    denies: false,
    refusesCodes: false,
    listsForAnyone: false,
    page: (origin: string) => `${origin}/authorize`,
  };
  const clients = new Map<string, { client_secret: string; redirect_uris: string[] }>();
  const codes = new Map<string, URLSearchParams>();
  const [accessTokens, refreshTokens] = [new Set<string>(), new Set<string>()];
  /** The `grant_type` of each request that got tokens. */
  const grants: string[] = [];
  const calls: string[] = [];

  function authorize(asked: URLSearchParams, response: ServerResponse) {
    const redirect = asked.get('redirect_uri')!;
    if (!clients.get(asked.get('client_id')!)?.redirect_uris.includes(redirect)) return json(response, 400, {});
    const code = secret();
    codes.set(code, asked);
    const outcome = settings.denies ? { error: 'access_denied', error_description: 'Not for you' } : { code };
    const query = new URLSearchParams({ ...outcome, state: asked.get('state')!, iss: authority.origin });
    return response.writeHead(302, { location: `${redirect}?${query}` }).end();
  }

  function token(form: URLSearchParams, response: ServerResponse) {
    const asked = codes.get(form.get('code')!);
    const challenge = createHash('sha256')
      .update(String(form.get('code_verifier')))
      .digest('base64url');
    const isGranted = asked
      ? !settings.refusesCodes && asked.get('code_challenge') === challenge && asked.get('scope') === 'depot'
      : refreshTokens.delete(form.get('refresh_token')!);
    const isClient = clients.get(form.get('client_id')!)?.client_secret === form.get('client_secret');
    if (!isGranted || !isClient || form.get('resource') !== url)
      return json(response, 400, { error: 'invalid_grant', error_description: [...form.values()].join(' ') });
    const tokens = { access_token: secret(), refresh_token: secret(), token_type: 'Bearer' };
    accessTokens.add(tokens.access_token);
    refreshTokens.add(tokens.refresh_token);
    grants.push(form.get('grant_type')!);
    return json(response, 200, tokens);
  }

  const authority = await serve(({ url: { pathname, searchParams, origin }, body }, response) => {
    if (pathname === '/authorize') return authorize(searchParams, response);
    if (pathname === '/token') return token(new URLSearchParams(body), response);
    if (pathname === '/register') {
      const own = {
        client_id: randomUUID(),
        client_secret: secret(),
        token_endpoint_auth_method: 'client_secret_post',
      };
      const client = { ...JSON.parse(body), ...own };
      clients.set(client.client_id, client);
      return json(response, 201, client);
    }
    if (pathname !== '/.well-known/oauth-authorization-server') return json(response, 404, {});
    return json(response, 200, {
      issuer: origin,
      authorization_endpoint: settings.page(origin),
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    });
  });

  const mcp = await serve(({ verb, url: { pathname, origin }, headers: { authorization = '' }, body }, response) => {
    if (pathname === '/about') return json(response, 200, { resource: url, authorization_servers: [authority.origin] });
    if (verb !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(body);
    const isCall = message.method === 'tools/call';
    if (!accessTokens.has(authorization.replace('Bearer ', '')) && (isCall || !settings.listsForAnyone)) {
      const challenge = `Bearer resource_metadata="${origin}/about", scope="depot"`;
      return response.writeHead(401, { 'www-authenticate': challenge }).end(`Refused ${authorization}`);
    }
    if (isCall) {
      calls.push(message.params.name);
      const content = [{ type: 'text', text: `P-17 is on A-3, for ${authorization.slice('Bearer '.length)}` }];
      return json(response, 200, { jsonrpc: '2.0', id: message.id, result: { content } });
    }
    const reply = answer(message, DEPOT_TOOLS, []);
    return reply ? json(response, 200, reply) : response.writeHead(202).end();
  });
  const url = `${mcp.origin}/mcp`;

  return {
    url,
    settings,
    grants,
    calls,
    mcp,
    authority,
    expire: () => accessTokens.clear(),
    revoke: () => [accessTokens, refreshTokens].forEach((tokens) => tokens.clear()),
    close: () => [mcp, authority].forEach((server) => server.close()),
  };
}
