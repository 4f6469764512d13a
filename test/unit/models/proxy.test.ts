import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../../server/src/base/errors';
import { openModel } from '../../../server/src/models/open';
import { resolveEndpoint } from '../../../server/src/models/endpoint';
import { mockServer, never } from './mock-server';

const said = (content: string) => ({ body: { choices: [{ message: { content }, finish_reason: 'stop' }] } });

async function ask(baseUrl: string, env: NodeJS.ProcessEnv, timeoutSeconds?: number) {
  const model = await openModel({ model: 'box:m', baseUrl, apiKey: 'the-key', timeoutSeconds }, { env });
  onTestFinished(() => model.close());
  return (await model.complete({ messages: [{ role: 'user', content: 'Hi' }], tools: [] }, never)).text;
}

/** A proxy that answers each request for a tunnel with `status`, or never. */
async function tunnelProxy(status?: number) {
  const asked: IncomingMessage[] = [];
  const server = createServer().on('connect', (request, socket) => {
    asked.push(request);
    if (status) socket.end(`HTTP/1.1 ${status} No\r\n\r\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const { socket } of asked) socket.destroy();
    server.close();
  });
  const target = (await mockServer(said('direct'))).baseUrl.replace('http', 'https');
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, asked, target };
}

test('HTTP goes through HTTP_PROXY, unless NO_PROXY names the host', async () => {
  const { baseUrl } = await mockServer(said('direct'));
  const proxy = await mockServer(said('proxied'));
  expect(await ask(baseUrl, { HTTP_PROXY: proxy.origin })).toBe('proxied');
  expect(proxy.requests[0].path).toBe(`${baseUrl}/chat/completions`);
  expect(await ask(baseUrl, { http_proxy: new URL(proxy.origin).host })).toBe('proxied');
  expect(await ask(baseUrl, { HTTP_PROXY: proxy.origin, NO_PROXY: 'box.test, 127.0.0.1' })).toBe('direct');
  expect(await ask(baseUrl, { HTTPS_PROXY: proxy.origin })).toBe('direct');
});

test.each([
  ['http://127.0.0.1:1', false],
  ['http://127.1:1', false],
  ['https://localhost', false],
  ['http://[::1]:1', false],
  ['http://0.0.0.0:1', false],
  ['http://127.0.0.1.box.test', true],
  ['https://localhost.test', true],
])('with a proxy on another machine, %s is proxied: %s', (baseUrl, isProxied) => {
  const { proxies } = resolveEndpoint({ model: 'box:m', baseUrl }, { http_proxy: 'proxy.test:3128' });
  expect(proxies.httpProxy !== '').toBe(isProxied);
});

test.each([
  [407, 'auth'],
  [403, 'unreachable'],
  [502, 'network'],
])('HTTPS asks HTTPS_PROXY for a tunnel, without the key; %i from it is %s', async (status, cause) => {
  const { host, asked, target } = await tunnelProxy(status);
  const fault = await ask(target, { HTTPS_PROXY: `http://me:hunter2@${host}` }).catch((thrown) => thrown);
  expect(fault).toMatchObject({ cause, message: expect.stringContaining('The proxy') });
  expect(fault.message).not.toContain('hunter2');
  expect(asked.map(({ url }) => url)).toEqual([new URL(target).host]);
  expect(asked[0].headers['proxy-authorization']).toBe(`Basic ${btoa('me:hunter2')}`);
  expect(JSON.stringify(asked[0].headers)).not.toContain('the-key');
});

test('a proxy that wants a password for HTTP stops the run', async () => {
  const { baseUrl } = await mockServer(said('direct'));
  const proxy = await mockServer({ status: 407, body: '' });
  await expect(ask(baseUrl, { HTTP_PROXY: proxy.origin }, 3)).rejects.toMatchObject({ cause: 'auth' });
});

test('the time-out covers a proxy that never answers', async () => {
  const { host, target } = await tunnelProxy();
  await expect(ask(target, { HTTPS_PROXY: host }, 0.1)).rejects.toMatchObject({ cause: 'timeout' });
});

test('a proxy setting that is no address is refused without being quoted', async () => {
  const { baseUrl } = await mockServer(said('direct'));
  const failure = await ask(baseUrl, { HTTPS_PROXY: 'http://me:hunter2@' }).catch((thrown) => thrown);
  expect(failure).toBeInstanceOf(InputError);
  expect(failure.message).toMatch(/^HTTPS_PROXY (?!.*hunter2)/);
});
