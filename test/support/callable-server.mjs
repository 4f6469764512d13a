// A scripted MCP server whose tools can be called: `node callable-server.mjs <script.json> <log> [http]`.
// With `http` it prints its URL. The log gets a line of JSON for each start (`started`), each call (`tool`, `args`,
// `instance`, `atOnce`), each answer to a request of its own (`answered`) and each HTTP session's end (`ended`).
//
// The script is `{ tools, revision? }`. A tool is its definition, plus `answers`. The first of those whose `when` is
// part of the arguments is given, and with none the arguments come back. An answer has one of
//   text    a text result                json    the same, as JSON               result  a whole result
//   error   a result with `isError`      refuse  a JSON-RPC error                size    a text of that length
//   count   how many calls this process or HTTP session has had                  env     the value of that variable
//   crash   prints that on stderr and exits with code 3                          hang    never answers
// and perhaps `delayMs`, or `ask`: the method of a request that it first sends to the client, on stdio.
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { answer } from './mcp-server.mjs';

const [file, logFile, transport] = process.argv.slice(2);
const { tools, revision } = JSON.parse(readFileSync(file, 'utf8'));
const listed = tools.map((tool) => ({ ...tool, answers: undefined }));
const log = (entry) => appendFileSync(logFile, `${JSON.stringify(entry)}\n`);
const said = (text) => ({ content: [{ type: 'text', text }] });
const counts = new Map();
const asked = new Map();
let atOnce = 0;

function resultOf(given, args, instance) {
  if ('result' in given) return given.result;
  if ('error' in given) return { ...said(given.error), isError: true };
  if ('size' in given) return said('word '.repeat(given.size / 5));
  if ('count' in given) return said(String(counts.get(instance)));
  if ('env' in given) return said(process.env[given.env] ?? '');
  return said(given.text ?? JSON.stringify('json' in given ? given.json : args));
}

async function reply(message, instance) {
  const { id, method, params } = message;
  if (method === undefined) return asked.get(id)?.(message);
  if (method !== 'tools/call') return answer(message, listed, revision ? [revision] : []);
  const { name, arguments: args = {} } = params;
  log({ tool: name, args, instance, atOnce: ++atOnce });
  counts.set(instance, (counts.get(instance) ?? 0) + 1);
  const fits = ({ when = {} }) => Object.entries(when).every(([key, value]) => isDeepStrictEqual(args[key], value));
  const given = tools.find((tool) => tool.name === name)?.answers?.find(fits) ?? {};
  if (given.ask) {
    const own = randomUUID();
    console.log(JSON.stringify({ jsonrpc: '2.0', id: own, method: given.ask, params: {} }));
    log({ answered: await new Promise((resolve) => asked.set(own, resolve)) });
  }
  if (given.delayMs) await delay(given.delayMs);
  if (given.hang) await new Promise(() => {});
  if (given.crash) {
    console.error(given.crash);
    process.exit(3);
  }
  atOnce--;
  if ('refuse' in given) return { jsonrpc: '2.0', id, error: { code: -32602, message: given.refuse } };
  const envelope = revision >= '2026-07-28' && { resultType: 'complete' };
  return { jsonrpc: '2.0', id, result: { ...envelope, ...resultOf(given, args, instance) } };
}

log({ started: process.pid });
if (transport === 'http') {
  const server = createServer(async (request, response) => {
    if (request.method === 'DELETE') log({ ended: request.headers['mcp-session-id'] });
    if (request.method !== 'POST') return response.writeHead(request.method === 'DELETE' ? 204 : 405).end();
    const session = request.headers['mcp-session-id'] ?? randomUUID();
    const sent = await reply(await json(request), session);
    if (!sent) return response.writeHead(202).end();
    const headers = { 'content-type': 'application/json', 'mcp-session-id': session };
    response.writeHead(sent.error?.code === -32022 ? 400 : 200, headers).end(JSON.stringify(sent));
  });
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
  process.stdin.on('end', () => process.exit()).resume();
} else {
  createInterface({ input: process.stdin }).on('line', async (line) => {
    const sent = await reply(JSON.parse(line), process.pid);
    if (sent) console.log(JSON.stringify(sent));
  });
}
