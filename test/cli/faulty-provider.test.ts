import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { makeProject, serveModel } from '../support/project';
import { call } from '../support/scripted-server';
import { refundFiles, refundsRightly } from '../support/shop';

const JSON_TYPE = { 'content-type': 'application/json' };
const FAULTS: ((response: ServerResponse) => void)[] = [
  (response) => response.writeHead(429, { 'retry-after': '0' }).end('{"error": {"message": "Slow down"}}'),
  (response) => response.writeHead(429).end('Too Many Requests'),
  (response) => response.writeHead(500).end('{"error": {"message": "Oops"}}'),
  (response) => response.socket?.resetAndDestroy(),
  (response) => response.writeHead(200, { 'content-length': 999 }).write('{"choi', () => response.destroy()),
  (response) => response.writeHead(200, JSON_TYPE).end('{"choices": [{"mess'),
  (response) => response.writeHead(200, JSON_TYPE).end('{"choices": []}'),
  (response) => response.writeHead(200).end(),
  (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html><body>Busy</body></html>'),
];

/** Stands before `url`, and spoils 30% of the replies, the first among them. */
async function unreliable(url: string) {
  const draws = fc.sample(fc.noBias(fc.nat(29)), { seed: 7, numRuns: 2000 });
  const seen = { faults: 0, url: '' };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const spoil = FAULTS[seen.faults === 0 ? 3 : (draws.pop() ?? 29)];
    if (spoil) {
      seen.faults++;
      return spoil(response);
    }
    const answer = await fetch(`${url}/chat/completions`, { method: 'POST', body });
    response.writeHead(200, JSON_TYPE).end(await answer.text());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(seen, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` });
}

test('with 30% of replies being 429, 500, resets or junk, the verdicts equal those of a clean run', async () => {
  const model = await serveModel((asked) => {
    const number = Number(/\d+/.exec(asked.user)?.[0]);
    return [refundsRightly(asked), call('refund_order', { order_id: number }), { text: 'No.' }][number % 3];
  });
  const proxy = await unreliable(model.url);
  const project = makeProject(refundFiles(60));
  const flags = ['--model', 'openai:scripted', '--concurrency', '16', '--format', 'json', '--no-cache'];
  const [clean, faulty] = await Promise.all(
    [model.url, proxy.url].map((url) => project.cli('run', 'tools.json', ...flags, '--base-url', url)),
  );
  expect(proxy.faults).toBeGreaterThan(80);
  expect(faulty.code).toBe(0);
  expect(faulty.json().trials).toEqual(clean.json().trials);
  expect(faulty.json().gates).toEqual(clean.json().gates);
}, 120_000);
