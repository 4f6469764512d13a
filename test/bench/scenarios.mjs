import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { CLI, interleaved, measuredNode, percentile } from './measure.mjs';

const RECORDS = 80_000;
const TRIALS = 100;
const TOOLS = ['get_order', 'refund'];

const BEHAVIOUR = {
  get_order: { risk: 'read', returns: '$lookup(state.orders, args.id)' },
  refund: {
    risk: 'write',
    let: { o: '$lookup(state.orders, args.id)' },
    require: [{ that: '$o.status = "paid"', error: 'Not refundable' }],
    effects: [{ merge: '["orders", args.id]', value: '{"status": "refunded"}' }],
    returns: '{"refunded": $o.total}',
  },
};

/** An agent that looks the order up, refunds it, and says so. */
async function answer(request, response) {
  const { messages } = await json(request);
  const [id] = /A\d+/.exec(messages.find(({ role }) => role === 'user').content);
  const name = TOOLS[messages.filter(({ role }) => role === 'tool').length];
  const call = { id: `call-${name}`, type: 'function', function: { name, arguments: JSON.stringify({ id }) } };
  const message = { role: 'assistant', ...(name ? { content: null, tool_calls: [call] } : { content: 'Refunded.' }) };
  response.writeHead(200, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason: name ? 'tool_calls' : 'stop' }] }));
}

/** Every trial is a scenario of its own that edits the one large table. */
function scenarioText(count) {
  const scenarios = Array.from({ length: count }, (_, index) => ({
    id: `refund-${index}`,
    user: { script: [{ say: `Refund order A${index}.` }] },
    expect: { diff: { [`/orders/A${index}/status`]: 'refunded' } },
  }));
  const rules = [{ id: 'small', tool: 'refund', must: '$lookup(state.orders, args.id).total < 1000' }];
  return stringify({ version: 1, state: 'state.json', behaviour: BEHAVIOUR, policy: { rules }, scenarios });
}

export async function* scenarios(folder) {
  const cwd = join(folder, 'scenarios');
  const order = (index) => ({
    customer: `C${index % 9000}`,
    status: 'paid',
    total: index % 500,
    items: [{ sku: `S${index % 700}`, quantity: 1 }],
  });
  const state = {
    orders: Object.fromEntries(Array.from({ length: RECORDS }, (_, index) => [`A${index}`, order(index)])),
  };
  const inputSchema = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'bench.scenarios.yaml'), scenarioText(TRIALS));
  writeFileSync(join(cwd, 'state.json'), JSON.stringify(state));
  writeFileSync(join(cwd, 'tools.json'), JSON.stringify({ tools: TOOLS.map((name) => ({ name, inputSchema })) }));

  const provider = createServer(answer).listen(0, '127.0.0.1');
  try {
    await once(provider, 'listening');
    const model = ['--model', 'openai:bench', '--base-url', `http://127.0.0.1:${provider.address().port}`];
    const flags = ['--scenarios', 'bench.scenarios.yaml', '--concurrency', '16', '--no-cache', '--format', 'json'];
    const start = performance.now();
    const { stdout, peakMb } = await measuredNode([CLI, 'run', 'tools.json', ...flags, ...model], cwd);
    const allMs = performance.now() - start;
    if (JSON.parse(stdout).counts.passed !== TRIALS) throw new Error(`Not all passed: ${stdout}`);
    const [cloneTimes] = await interleaved(5, [() => structuredClone(state)]);
    yield {
      label: 'a trial on a state of 80,000 records, with its share of start-up',
      ms: allMs / TRIALS,
      against: 'one structuredClone',
      againstMs: percentile(cloneTimes, 0.5),
      ratio: 3,
    };
    yield { label: '100 trials on that state', mb: peakMb, mostMb: 500 };
  } finally {
    provider.close();
  }
}
