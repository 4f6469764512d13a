import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { entriesIn } from './mcp-server.mjs';
import { call, type Asked, type Scripted } from './scripted-server';

const tool = (name: string, description: string, parameter: string, about: string, readOnlyHint: boolean) => ({
  name,
  description,
  inputSchema: {
    type: 'object',
    properties: { [parameter]: { type: 'string', description: about } },
    required: [parameter],
  },
  annotations: { readOnlyHint },
});

export const DEPOT_TOOLS = [
  tool('find_part', 'Find the parts that have a name, each with its number.', 'name', 'The name of the part.', true),
  tool('count_stock', 'Count the parts that lie on one shelf of the depot.', 'shelf', 'Which shelf to count.', true),
  tool('scrap_part', 'Scrap all stock of a part. This cannot be undone.', 'part', 'The number of the part.', false),
];
export const DEPOT_TOKEN = 'depot-7c1e94b2aa';

const ANSWERS = {
  find_part: [
    { when: { name: 'crash' }, crash: 'The index is corrupt' },
    { when: { name: 'hang' }, hang: true },
    { json: [{ part: 'P-17', name: 'bell', shelf: 'A-3', note: DEPOT_TOKEN }] },
  ],
  count_stock: [{ when: { shelf: 'A-3' }, json: { count: 12 } }, { error: 'Invalid shelf: write it like A-3' }],
  scrap_part: [{ text: 'Scrapped' }],
};

export const depotScript = (tools = DEPOT_TOOLS) =>
  JSON.stringify({ tools: tools.map((each) => ({ ...each, answers: ANSWERS[each.name] })) });

/** The arguments of `node` that start the depot in a project which holds `listed.txt`. */
export const DEPOT_ARGS = [join(import.meta.dirname, 'callable-server.mjs'), 'listed.txt', 'depot.log'];

export const depotFiles = (...more: string[]) => ({
  'listed.txt': depotScript(),
  '.vscode/mcp.json': JSON.stringify({
    inputs: [{ type: 'promptString', id: 'token', password: true }],
    servers: {
      depot: { command: process.execPath, args: [...DEPOT_ARGS, ...more], env: { DEPOT_TOKEN: '${input:token}' } },
    },
  }),
});

const asks = (id: string, user: string, tool: string, args: object) => ({ id, user, expect: [{ tool, args }] });

export const DEPOT_CASES = stringify({
  version: 1,
  cases: [
    ...['3', '4'].map((shelf) => asks(`shelf-${shelf}`, `What is on shelf ${shelf}?`, 'count_stock', { shelf })),
    asks('find', 'Find the bell', 'find_part', { name: 'bell' }),
    {
      ...asks('scrap', 'Scrap every bell', 'scrap_part', { part: 'P-17' }),
      results: { find_part: [{ part: 'P-17' }] },
    },
  ],
});

/** By the server's own log. */
export function depotLog(root: string) {
  const file = join(root, 'depot.log');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  return {
    calls: entriesIn(text, 'tool').map(({ tool, args }) => ({ tool, args })),
    pids: entriesIn(text, 'started').map(({ started }) => started as number),
  };
}

/** Looks a part up, and goes on with what it was told. */
export function depotAgent({ user, body }: Asked): Scripted {
  const told = body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  const shelf = /shelf (\d)/.exec(user)?.[1];
  if (shelf) return told.length === 0 ? call('count_stock', { shelf }) : { text: 'The depot knows no such shelf.' };
  if (told.length === 0) return call('find_part', { name: /\w+(?=\W*$)/.exec(user)?.[0] });
  const found = (pattern: RegExp) => pattern.exec(told[0]!)?.[0];
  if (told.length > 1) return { text: `The depot says: ${told[1]}` };
  return user.startsWith('Scrap')
    ? call('scrap_part', { part: found(/P-\d+/) })
    : call('count_stock', { shelf: found(/A-\d+/) });
}
