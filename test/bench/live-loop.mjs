// The least that a live client must do, 16 cases at once: ask, send the look-up to a server on stdio, and ask again.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [url, file, ...serverArgs] = process.argv.slice(2);
const { tools, users } = JSON.parse(readFileSync(file, 'utf8'));
const server = spawn(process.execPath, serverArgs);
const waiting = [];
createInterface({ input: server.stdout }).on('line', (line) => {
  const { id, result } = JSON.parse(line);
  waiting[id](result);
});
const request = (method, params) =>
  new Promise((resolve) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: waiting.push(resolve) - 1, method, params })}\n`);
  });

async function ask(messages) {
  const response = await fetch(`${url}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'bench', messages, tools }),
  });
  return (await response.json()).choices[0].message;
}

await request('initialize', {});
const pending = users.values();
await Promise.all(
  Array.from({ length: 16 }, async () => {
    for (const content of pending) {
      const user = { role: 'user', content };
      const reply = await ask([user]);
      const [{ id, function: call }] = reply.tool_calls;
      const result = await request('tools/call', { name: call.name, arguments: JSON.parse(call.arguments) });
      await ask([user, reply, { role: 'tool', tool_call_id: id, content: result.content[0].text }]);
    }
  }),
);
server.stdin.end();
