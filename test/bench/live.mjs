import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { entriesIn } from '../support/mcp-server.mjs';
import { CLI, measuredNode, timed } from './measure.mjs';
import { casesFor, offered, startProvider } from './run.mjs';
import { toolsetText } from './tools.mjs';

const COUNT = 1000;
const SERVER = [join(import.meta.dirname, '../support/callable-server.mjs'), 'script.json', 'log'];
const LOOK_UP = {
  name: 'look_up',
  description: 'Gets a record by its id.',
  inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  annotations: { readOnlyHint: true },
};
const RECORD = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`field_${index}`, `The value ${index}`]));

export async function* live(folder) {
  const cwd = join(folder, 'live');
  // Only the look-up is declared read-only, so each trial makes one call.
  const tools = JSON.parse(toolsetText(30)).tools.map((tool) => ({ ...tool, annotations: undefined }));
  const cases = casesFor(tools, COUNT).map((each) => ({ ...each, user: `${each.user} Look it up first.` }));
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  mkdirSync(cwd);
  write('script.json', JSON.stringify({ tools: [...tools, { ...LOOK_UP, answers: [{ json: RECORD }] }] }));
  write('cases.yaml', stringify({ version: 1, cases }));
  write('bare.json', JSON.stringify({ tools: offered([...tools, LOOK_UP]), users: cases.map(({ user }) => user) }));

  async function timeOf(args) {
    let stdout;
    write('log', '');
    const ms = await timed(async () => ({ stdout } = await measuredNode(args, cwd)));
    const { length } = entriesIn(readFileSync(join(cwd, 'log'), 'utf8'), 'tool');
    if (length !== COUNT) throw new Error(`The server got ${length} calls: ${stdout}`);
    return { ms, stdout };
  }

  const provider = await startProvider();
  try {
    const url = `${provider.origin}/200`;
    const loop = await timeOf([join(import.meta.dirname, 'live-loop.mjs'), url, 'bare.json', ...SERVER]);
    const command = [process.execPath, ...SERVER].map((word) => `"${word}"`).join(' ');
    const source = ['--mcp', command, '--live', 'read', '--cases', 'cases.yaml', '--probes', 'baseline'];
    const model = ['--concurrency', '16', '--model', 'openai:bench', '--base-url', url];
    const { ms, stdout } = await timeOf([CLI, 'run', ...source, ...model]);
    if (!stdout.replaceAll(',', '').includes(`${COUNT} passed`)) throw new Error(`Not all passed: ${stdout}`);
    const label = 'run 1,000 cases with a live look-up at 200 ms';
    yield { label, ms, against: 'a bare loop', againstMs: loop.ms, ratio: 1.3 };
  } finally {
    provider.end();
  }
}
