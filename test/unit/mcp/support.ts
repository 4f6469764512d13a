import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { answer, entriesIn } from '../../support/mcp-server.mjs';
import { makeProject, ROOT } from '../../support/project';

export const SCRIPT = join(ROOT, 'test/support/mcp-server.mjs');

export const TOOLS = ['find_order', 'cancel_order', 'list_stores'].map((name) => ({
  inputSchema: { required: ['id'], properties: { id: { description: 'Its number, as in № 12.' } }, type: 'object' },
  'x-own': true,
  description: `Does ${name}.`,
  name,
}));

/** A process that has ended but has not been reaped does not count. */
function isRunning(pid: number) {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}

/** A project for the scripted server, and what that server's processes logged in it. */
export function serverProject(tools: unknown[] = TOOLS, files = {}) {
  const project = makeProject({ 'served.json': tools, log: '', ...files });
  const logged = (key: string) => entriesIn(project.read('log'), key);
  return {
    ...project,
    env: { MCP_SERVER_LOG: project.path('log') },
    starts: () => logged('pid'),
    methods: () => logged('method').map(({ method }) => method),
    running: () => logged('pid').flatMap(({ pid }) => (isRunning(pid) ? [pid] : [])),
  };
}

/** A loopback server that ends with the test. */
export async function serveHttp(handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const seen = {
      verb: request.method,
      path: request.url,
      headers: request.headers,
      message: body && JSON.parse(body),
    };
    requests.push(seen);
    handle(seen, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, requests, close };
}

/** The scripted server on Streamable HTTP. It also knows the behaviours `stream` and `session`. */
export function mcpHandler(tools: unknown[] = TOOLS, behaviours: string[] = []) {
  return ({ verb, message }, response) => {
    if (verb !== 'POST') return response.writeHead(verb === 'DELETE' ? 204 : 405).end();
    const reply = answer(message, tools, behaviours);
    if (!reply) return response.writeHead(202).end();
    if (behaviours.includes('session')) response.setHeader('mcp-session-id', 'one');
    const status = reply.error?.code === -32022 ? 400 : 200;
    return behaviours.includes('stream') && status === 200
      ? response.writeHead(status, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(reply)}\n\n`)
      : response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  };
}
