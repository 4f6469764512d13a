// A scripted MCP server on stdio: `node mcp-server.mjs <tools.json> [behaviour,…]`.
// The file holds a list of tools, or `{ "tools": […] }`. With MCP_SERVER_LOG set, each process appends a line of JSON
// to that file when it starts (`pid`, `cwd`, `args`, `env`) and for each message that it gets (`method`).
//
// Behaviours: a protocol revision such as 2024-11-05 or 2026-07-28 (the only one that it then speaks), and
//   paged     one tool a page, with "" as the first cursor     loop      the same cursor for ever
//   endless   a new cursor for ever                            no-tools  no tools capability
//   refuse    an error for tools/list                          no-list   a result without a list
//   hang      never answers                                    crash     exits with code 3
//   junk      prints text and never answers                    flood     prints without end
//   noisy     log lines on stdout around its answers           leak      prints its arguments and environment on stderr
//   stubborn  ignores SIGTERM and the end of its input         wrapped   runs in a child process, as under npx
//   unready   refuses the handshake, and ignores all else
//   guided    gives instructions
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, realpathSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const MODERN = '2026-07-28';

/** The reply to one message, if it needs one. */
export function answer({ id, method, params }, tools, behaviours = []) {
  if (id === undefined) return undefined;
  const has = (behaviour) => behaviours.includes(behaviour);
  const revision = behaviours.find((behaviour) => /^\d{4}-/.test(behaviour)) ?? '2025-11-25';
  const isModern = revision >= MODERN;
  const envelope = isModern ? { resultType: 'complete', ttlMs: 0, cacheScope: 'private' } : {};
  const give = (result) => ({ jsonrpc: '2.0', id, result: { ...envelope, ...result } });
  const refuse = (code, message, data) => ({ jsonrpc: '2.0', id, error: { code, message, data } });
  const capabilities = has('no-tools') ? { prompts: {} } : { tools: {} };

  const told = has('guided') ? { instructions: 'Look an order up before you refund it.' } : {};

  if (has('unready')) return method === 'initialize' ? refuse(-32603, 'Set SHOP_URL first') : undefined;
  if (isModern && params?._meta?.['io.modelcontextprotocol/protocolVersion'] !== revision) {
    return refuse(-32022, 'Unsupported protocol version', { supported: [revision] });
  }
  if (isModern && method === 'server/discover') return give({ supportedVersions: [revision], capabilities, ...told });
  if (method === 'initialize') {
    return give({
      protocolVersion: revision,
      capabilities,
      ...told,
      serverInfo: { name: 'scripted', version: '1.0.0' },
    });
  }
  if (method !== 'tools/list' || has('no-tools')) return refuse(-32601, 'Method not found');
  if (has('refuse')) return refuse(-32603, 'The catalogue is locked');
  if (has('no-list')) return give({ tools: 'none' });
  if (has('loop')) return give({ tools, nextCursor: 'again' });
  if (has('endless')) return give({ tools: [], nextCursor: `${params?.cursor ?? ''}+` });
  if (!has('paged')) return give({ tools });
  const page = params?.cursor === undefined ? 0 : params.cursor.length + 1;
  return give({ tools: tools.slice(page, page + 1), ...(page + 1 < tools.length && { nextCursor: '+'.repeat(page) }) });
}

/** The entries of a log that have `key`. A server may be writing to it, so only a line with its line end counts. */
export function entriesIn(log, key) {
  const wholeLines = log.split('\n').slice(0, -1);
  return wholeLines.map((line) => JSON.parse(line)).filter((entry) => key in entry);
}

function serve(file, behaviours) {
  const has = (behaviour) => behaviours.includes(behaviour);
  const { MCP_SERVER_LOG } = process.env;
  const log = (entry) => MCP_SERVER_LOG && appendFileSync(MCP_SERVER_LOG, `${JSON.stringify(entry)}\n`);
  if (has('stubborn')) {
    process.on('SIGTERM', () => {});
    setInterval(() => {}, 1000);
  }
  log({ pid: process.pid, cwd: process.cwd(), args: process.argv.slice(2), env: process.env });
  if (has('wrapped')) {
    const rest = behaviours.filter((behaviour) => behaviour !== 'wrapped');
    spawn(process.execPath, [process.argv[1], file, rest.join()], { stdio: 'inherit' });
    return;
  }
  if (has('leak')) {
    const variables = Object.entries(process.env).filter(([name]) => name.startsWith('SHOP_'));
    console.error([...process.argv.slice(4), ...variables.map(([name, value]) => `${name} is ${value}`)].join('\n'));
  }
  if (has('crash')) {
    console.error('\x1b[31mError: the database is not there\x1b[0m');
    process.exit(3);
  }
  if (has('hang')) console.error('Waiting for the database');
  if (has('junk')) console.log('Usage: shop [options]');
  if (has('flood')) {
    const pour = () => process.stdout.write('x'.repeat(1 << 20), pour);
    pour();
  }
  const written = JSON.parse(readFileSync(file, 'utf8'));
  createInterface({ input: process.stdin }).on('line', (line) => {
    const message = JSON.parse(line);
    log({ method: message.method });
    const reply = answer(message, written.tools ?? written, behaviours);
    if (!reply || ['hang', 'junk', 'flood'].some(has)) return;
    if (has('noisy')) console.log(`Got ${message.method}\n{"level":"info"}\n42\n`);
    console.log(JSON.stringify(reply));
  });
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  serve(process.argv[2], (process.argv[3] ?? '').split(','));
}
