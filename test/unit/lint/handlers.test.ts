import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readFromDisk } from '../../../server/src/base/syntax/source';
import { lintFile } from '../../../server/src/lint/engine';
import { HANDLER_RULES } from '../../../server/src/lint/rules/handler';
import { ToolReader } from '../../../server/src/tools/readers/read';
import { makeProject, ROOT } from '../../support/project';

const SAMPLES = join(ROOT, 'test/fixtures/handlers');
const RULE_OF_KIND: Record<string, string> = {
  'enum-mismatch': 'refused-value',
  'listed-not-dispatched': 'undispatched-tool',
};

async function findingsAt(path: string, reader = new ToolReader()) {
  const file = await reader.load(readFromDisk(path));
  expect(file.tools).not.toEqual([]);
  return lintFile(file).filter(({ rule }) => HANDLER_RULES.some(({ id }) => id === rule));
}

/** The findings on the first file, each as "rule, its first name in backticks, the related file «the text there»". */
async function found(files: Record<string, string>) {
  const findings = await findingsAt(makeProject(files).path(Object.keys(files)[0]));
  return findings.map(({ rule, message, related }) => {
    const { path, range } = related![0];
    const line = readFileSync(path, 'utf8').split('\n')[range.start.line];
    expect(message).toContain(`${basename(path)}:${range.start.line + 1}`);
    return `${rule} ${/`(\w+)`/.exec(message)![1]} ${basename(path)} «${line.slice(range.start.character, range.end.character)}»`;
  });
}

test.each(readdirSync(SAMPLES))('the sample %s gives its one finding, and its repair none', async (id) => {
  const { kind, tool, parameter } = JSON.parse(readFileSync(join(SAMPLES, id, 'case.json'), 'utf8'));
  const at = (name: string) => findingsAt(join(SAMPLES, id, `${name}.${id.slice(0, 2)}`));
  expect(await at('good')).toEqual([]);
  if (kind === 'sound') return;
  const findings = await at('bad');
  expect(findings.map((each) => [each.rule, each.tool?.spec.name])).toEqual([[RULE_OF_KIND[kind] ?? kind, tool]]);
  expect(findings[0].message).toContain(`\`${parameter ?? tool}\``);
});

const script = (handler: string, before = '') => `import { z } from 'zod';
${before}
server.registerTool('ship', { description: 'Ship a parcel.', inputSchema: {
  to: z.string(),
  mode: z.enum(['road', 'air', 'sea']),
  days: z.number().optional().describe('Defaults to 3.'),
} }, ${handler});`;

describe('a TypeScript handler', () => {
  test.each([
    ['(args) => go(args.to, args.mode)', 'unread-parameter days a.ts «(args)»'],
    ['({ to, mode, days }) => go(to, mode)', 'unread-parameter days a.ts «({ to, mode, days })»'],
    [
      '(a) => { console.log(JSON.stringify(a)); const { to, mode } = a as X; go({ to, mode }); }',
      'unread-parameter days a.ts «(a)»',
    ],
    ["(args) => go(args.to, args.mode, args.days, args['rush'])", "undeclared-key rush a.ts «args['rush']»"],
    ['({ to, mode, days = 5 }) => go(to, mode, days)', 'default-mismatch days a.ts «5»'],
    ['({ to, mode, days }) => go(to, mode, days !== undefined ? days : 5)', 'default-mismatch days a.ts «5»'],
    ['({ to, mode, days }) => { days ??= 5; go(to, mode, days); }', 'default-mismatch days a.ts «5»'],
    [
      "({ to, mode, days }) => { if (!['road', 'air'].includes(mode)) return { isError: true }; go(to, days); }",
      "refused-value mode a.ts «['road', 'air']»",
    ],
    [
      "({ to, mode, days }) => { if (mode === 'road') return go(to); if (mode === 'air') return go(days); throw new Error(); }",
      'refused-value mode a.ts «mode»',
    ],
    [
      '({ to, mode, days }) => { const all = { road, air }; const f = all[mode]; if (!f) throw new Error(); f(to, days); }',
      'refused-value mode a.ts «all[mode]»',
    ],
  ])('%s is reported', async (handler, finding) => {
    expect(await found({ 'a.ts': script(handler) })).toEqual([finding]);
  });

  test.each([
    '(args) => go(args.to, args)',
    '(args) => go({ ...args, to: args.to })',
    '(args) => go(args.to, { args })',
    '({ to, ...rest }) => go(to, rest)',
    '(args) => go(args.to, KEYS.map((key) => args[key]))',
    'withDays((args) => go(args.to, args.mode))',
    '({ to, mode, days: _days }) => go(to, mode)',
    '(args) => go(args.to ?? args.address, args.mode, args.days, rows.map((args) => args.id))',
    '(args) => { let { to } = args; if (!to) to = args.address; go(to, args.mode, args.days); }',
    '(args) => { args.stamp = now(); go(args.to, args.mode, args.days, args.stamp); }',
    '(args) => { go(args.to, args.mode, args.days); return `In ${args.days ?? 1} days`; }',
    "({ to, mode, days }) => { if (days) { if (mode !== 'air') throw new Error(); } go(to); }",
    "({ to, mode, days }) => { mode = ALIASES[mode]; if (mode !== 'air') throw new Error(); go(to, days); }",
    "({ to, mode, days }) => { if (isSlow(mode)) return go(to); if (mode !== 'air') throw new Error(); go(days); }",
    "({ to, mode, days }) => { switch (mode) { case 'sea': case 'road': go(to); break; case 'air': { go(days); break; } default: throw new Error(); } }",
    "({ to, mode, days }) => { if (!days) return; if (mode !== 'air') throw new Error(); go(to); }",
    "({ to, mode, days }) => { if (mode === 'air') return fly(to); const r = go(days); return { errors: r.errors, by: r.by ?? 'Unknown driver' }; }",
    "({ to }) => Promise.resolve({ text: 'It is on its way to ' + to })",
    '(args) => { go(args.to, args.mode); if ( }',
  ])('%s is not', async (handler) => {
    expect(await found({ 'a.ts': script(handler) })).toEqual([]);
  });

  test('is followed into another file, and around a cycle', async () => {
    const files = {
      'a.ts': script('(args) => ship(args)', "import { ship } from './b.js';"),
      'b.ts': `export function ship(args) { check(args.mode); return retry() ? ship(args) : go(args.to); }
        const MODES = new Set(['road', 'air']);
        function check(mode) { if (!MODES.has(mode)) throw new Error(); }`,
    };
    expect(await found(files)).toEqual(['refused-value mode b.ts «MODES»', 'unread-parameter days a.ts «(args)»']);
  });

  test("may get more than its arguments from the project's own wrapper", async () => {
    const text = `import { z } from 'zod';
      import { defineTool } from './b.js';
      defineTool({ name: 'ship', description: 'Ship.', schema: { to: z.string(), region: z.string() },
        handler: ({ to, token }) => go(to, token) });`;
    const wrapper =
      'export function defineTool(tool) { add((args) => tool.handler({ ...args, ...signIn(args.region) })); }';
    expect(await found({ 'a.ts': text, 'b.ts': wrapper })).toEqual([]);
  });

  test('with a condition of any length leaves the tool readable', async () => {
    const handler = `({ to, mode, days }) => { if (${'other || '.repeat(20_000)}to) go(mode, days); }`;
    expect(await found({ 'a.ts': script(handler) })).toEqual([]);
  });

  test('is checked again when only a helper changes', async () => {
    const project = makeProject({
      'a.ts': script('(args) => ship(args)', "import { ship } from './b.js';"),
      'b.ts': 'export const ship = (args) => go(args.to, args.mode);',
    });
    const reader = new ToolReader();
    expect(await findingsAt(project.path('a.ts'), reader)).toHaveLength(1);
    project.write('b.ts', 'export const ship = (args) => go(args.to, args.mode, args.days);');
    expect(await findingsAt(project.path('a.ts'), reader)).toEqual([]);
  });

  test.each(['Ignored, and kept for old clients.', 'Say what this shipment is for.'])(
    'may leave alone a parameter that is described as %j',
    async (description) => {
      const text = script('(args) => go(args.to, args.mode)').replace('Defaults to 3.', description);
      expect(await found({ 'a.ts': text })).toEqual([]);
    },
  );

  test('validates its arguments with a schema and is still followed', async () => {
    const handler = '(args) => { const { to, mode } = Input.parse(args); go(to, mode); }';
    expect(await found({ 'a.ts': script(handler, 'const Input = z.object({ to: z.string() });') })).toEqual([
      'unread-parameter days a.ts «(args)»',
    ]);
  });

  test('obeys an ignore comment', async () => {
    const text = script('(args) => go(args.to, args.mode)').replace(
      '  days',
      '// toolgauge-ignore unread-parameter\ndays',
    );
    expect(await found({ 'a.ts': text })).toEqual([]);
  });
});

const python = (body: string, before = '') => `from typing import Literal
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("depot")
${before}
@mcp.tool()
def ship(to: str, mode: str = "road", days: int | None = None):
    """Ship a parcel.

    Args:
        mode: How it travels. Options: 'road', 'air', 'sea'
        days: How long it may take (default: 3)
    """
    ${body.replaceAll('\n', '\n    ')}
`;

describe('a Python handler', () => {
  test.each([
    ['return go(to, mode, days=1).days', 'unread-parameter days a.py «ship»'],
    ['if days is None:\n    days = 5\nreturn go(to, mode, days)', 'default-mismatch days a.py «5»'],
    ['days = days if days is not None else 5\nreturn go(to, mode, days)', 'default-mismatch days a.py «5»'],
    [
      'mode = mode.lower()\nif mode not in ("road", "air"):\n    return "Invalid mode"\nreturn go(to, days)',
      'refused-value mode a.py «("road", "air")»',
    ],
    [
      'match mode:\n    case "road" | "air":\n        return go(to, days)\n    case _:\n        raise ValueError(mode)',
      'refused-value mode a.py «mode»',
    ],
  ])('%j is reported', async (body, finding) => {
    expect(await found({ 'a.py': python(body) })).toEqual([finding]);
  });

  test.each([
    'return go(**locals())',
    'raise NotImplementedError()',
    'return go(to, mode, table.query("age < @days"))',
    'del days\nreturn go(to, mode)',
    'try:\n    f = {"road": 1, "air": 2}[mode]\nexcept KeyError:\n    f = 0\nreturn go(to, f, days)',
    'rates = {"road": 1, "air": 2}\nreturn go(to, days, rates[mode] if mode in rates else 0)',
    'if mode == "sea":\n    return sail(to)\nreturn go(days, {"road": 1, "air": 2}[mode])',
    'if mode == "air":\n    days = days or 1\nreturn go(to, days)',
  ])('%j is not', async (body) => {
    expect(await found({ 'a.py': python(body) })).toEqual([]);
  });

  test('has its default refused in another file', async () => {
    const files = {
      'a.py': python('return send(to, days, how=mode)', 'from b import send'),
      'b.py':
        'def send(to, days, how):\n    known = ["air", "sea"]\n    if how not in known:\n        raise ValueError()\n    go(to, days)\n',
    };
    expect(await found(files)).toEqual(['refused-value mode b.py «known»']);
  });
});

describe('a dispatch', () => {
  const LIST = `export const TOOLS = [
    { name: 'ship', description: 'Ship.', inputSchema: { type: 'object', properties: { to: {}, days: { default: 3 } } } },
    { name: 'track', description: 'Track.', inputSchema: { type: 'object', properties: { id: {}, full: {} } } },
    { name: 'recall', description: 'Recall.', inputSchema: { type: 'object', properties: { id: {} } } },
  ];`;

  test('is found in a neighbour, and followed into a class', async () => {
    const files = {
      'tools.ts': LIST,
      'handler.ts': `import { Tracker } from './tracker';
        let tracker: Tracker;
        export async function handle(name, args) {
          recorder.record(name, args);
          const quiet = args.quiet;
          switch (name) {
            case 'ship': return go(args.to, args.days || 7, quiet);
            case 'track': return tracker.execute(args);
            default: return { isError: true };
          }
        }`,
      'tracker.ts': 'export class Tracker { execute(args) { return go(args.id, args.since); } }',
    };
    expect(await found(files)).toEqual([
      'default-mismatch days handler.ts «7»',
      'undeclared-key since tracker.ts «args.since»',
      'unread-parameter full handler.ts «return tracker.execute(args);»',
      'undispatched-tool recall handler.ts «name»',
    ]);
  });

  test('is found in a table', async () => {
    const text = `${LIST}
      const handlers = { ship: (args) => go(args.to, args.days), track: ({ id }) => go(id) };
      function call(name, args) { const run = handlers[name]; if (!run) throw new Error(); return run(args); }`;
    expect(await found({ 'tools.ts': text })).toEqual([
      'unread-parameter full tools.ts «({ id })»',
      'undispatched-tool recall tools.ts «handlers[name]»',
    ]);
  });

  test.each([
    "if (name === 'ship' || name === 'track') return go(args.to, args.days, args.id, args.full); return other(name, args);",
    "if (name.startsWith('re')) return other(args); switch (name) { case 'ship': case 'track': return go(args); default: throw new Error(); }",
    "const done = await plugin(name, args); if (done) return done; if (name === 'ship') return go(); if (name === 'track') return go(); throw new Error();",
  ])('%s is sound', async (body) => {
    expect(await found({ 'tools.ts': `${LIST}\nasync function call(name, args) { ${body} }` })).toEqual([]);
  });

  test('goes by the members of an enum in Python', async () => {
    const text = `from enum import Enum
class Names(str, Enum):
    SHIP = "ship"
    TRACK = "track"
TOOLS = [
    Tool(name=Names.SHIP, description="Ship.", inputSchema={"type": "object", "properties": {"to": {}, "days": {}}}),
    Tool(name=Names.TRACK, description="Track.", inputSchema={"type": "object", "properties": {"id": {}}}),
]
def ship(to, days=None):
    return go(to)
async def call_tool(name, arguments):
    match name:
        case Names.SHIP:
            return ship(**arguments)
        case _:
            raise ValueError(name)
`;
    expect(await found({ 'a.py': text })).toEqual([
      'undispatched-tool track a.py «name»',
      'unread-parameter days a.py «return ship(**arguments)»',
    ]);
  });
});

test.each([
  ["z.enum(['ship'])", 0],
  ["z.enum(['ship', 'hold'])", 1],
  ["z.union([z.enum(['ship']), z.string()])", 1],
])('an unread %s gives %i findings', async (schema, count) => {
  const source = script('({ to, days }) => go(to, days)').replace("z.enum(['road', 'air', 'sea'])", schema);
  expect(await found({ 'a.ts': source })).toHaveLength(count);
});
