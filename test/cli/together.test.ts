import { describe, expect, test } from 'vitest';
import { makeProject, runCommandsInProcess } from '../support/project';

runCommandsInProcess();

const TEXTS = ['Look up the next high tide at a harbour.', 'Work out from the almanac when boats can leave.'];
const SCHEMA = "{ type: 'object', properties: {} }";
const registered = (on: string, index: number, name = 'find_tide') =>
  `${on}.registerTool('${name}', { description: '${TEXTS[index]}', inputSchema: {} }, async () => ({}));\n`;
const literal = (index: number) => `{ name: 'find_tide', description: '${TEXTS[index]}', inputSchema: ${SCHEMA} }`;
const decorated = (decorator: string, index: number, indent = '') =>
  `@${decorator}\ndef find_tide():\n    """${TEXTS[index]}"""\n`.replace(/^(?=.)/gm, indent);
const chained = (index: number) =>
  `from langchain.tools import tool\n@tool("find_tide")\ndef tide${index}():\n    """${TEXTS[index]}"""\n`;
const pair = (names: string, text: (index: number) => string) =>
  Object.fromEntries(names.split(' ').map((name, index) => [name, text(index)]));
const FASTMCP = 'from fastmcp import FastMCP\n';
const REGISTERS = pair('a.ts b.ts', (i) => `export function add${i}(server) { ${registered('server', i)} }`);
const IMPORTS = "import { add0 } from './a.js';\nimport { add1 } from './b.js';\n";
const LITERALS = pair('tools/a.ts tools/b.ts', (i) => `export const tide${i} = ${literal(i)};`);
const BARREL = { ...LITERALS, 'tools/index.ts': "export * from './a';\nexport { tide1 } from './b';" };
const USE = "import { tide0, tide1 } from './tools';\n";
const CHAINS = pair('port/a.py port/b.py', chained);
const USE_CHAINS = 'from port.a import tide0\nfrom port import b\n';

async function lint(files: Record<string, unknown>, source = '.') {
  const { json, stderr } = await makeProject(files).cli('lint', source, '--format', 'json');
  const read: { path: string; tools: number; findings: { rule: string; severity: string }[] }[] = json().files;
  return {
    stderr,
    paths: read.filter(({ tools }) => tools > 0).map(({ path }) => path),
    tools: read.reduce((sum, { tools }) => sum + tools, 0),
    findings: read.flatMap(({ findings }) => findings.map(({ rule, severity }) => `${severity} ${rule}`)),
  };
}

describe('one name twice', () => {
  test.each(
    Object.entries({
      'one server': { 'a.ts': `const server = new McpServer();\n${registered('server', 0)}${registered('server', 1)}` },
      'a chain of calls': { 'a.ts': registered(registered('new McpServer()', 0).slice(0, -2), 1) },
      'an imported server': pair(
        'a.ts x/b.ts',
        (i) => `import { server as s } from '${'.'.repeat(i + 1)}/server.js';\n${registered('s', i)}`,
      ),
      'register functions': {
        ...REGISTERS,
        'main.ts': `${IMPORTS}const server = new McpServer();\nadd0(server);\nadd1(server);`,
      },
      'register functions, by way of another': {
        ...REGISTERS,
        'all.ts': `${IMPORTS}export const all = (mcp) => { add0(mcp); add1(mcp); };`,
      },
      'a member of a context': {
        'a.ts': `export function add0(context) { ${registered('context.server', 0)} }`,
        'b.ts': `export function add1({ server }) { ${registered('server', 1)} }`,
        'main.ts': `${IMPORTS}const server = new McpServer();\nadd0({ server });\nadd1({ server });`,
      },
      'a field of a class': {
        ...REGISTERS,
        'main.ts': `${IMPORTS}class App { server = new McpServer(); a() { add0(this.server); } b() { add1(this.server); } }`,
      },
      CommonJS: {
        ...pair('a.js b.js', (i) => `function add(server) { ${registered('server', i)} }\nmodule.exports = { add };`),
        'main.js':
          "const { add } = require('./a');\nconst b = require('./b');\nconst server = new McpServer();\nadd(server);\nb.add(server);",
      },
      'one list': { 'a.ts': `export const tools = [${literal(0)}, ${literal(1)}];` },
      'a list of imports': { ...BARREL, 'main.ts': `${USE}export const tools = [tide0, tide1];` },
      'lists that are spread': {
        ...BARREL,
        'main.ts': `${USE}const a = [tide0];\nconst b = () => [tide1];\nexport const tools = [...a, ...b()];`,
      },
      'a list that grows': { ...BARREL, 'main.ts': `${USE}const tools = [tide0];\ntools.push(tide1);` },
      'a named toolset': { ...LITERALS, 'toolgauge.json': { toolsets: { port: { files: ['tools'] } } } },
      'an imported Python server': {
        'port/app.py': `${FASTMCP}mcp = FastMCP()\n`,
        'port/a.py': `from .app import mcp\n${decorated('mcp.tool()', 0)}`,
        'port/b.py': `from port import app\n${decorated('app.mcp.tool', 1)}`,
      },
      'Python register functions': {
        ...pair('a.py b.py', (i) => `${FASTMCP}def add(mcp: FastMCP):\n${decorated('mcp.tool()', i, '    ')}`),
        'main.py': `${FASTMCP}import a\nfrom b import add\nserver = FastMCP()\na.add(server)\nadd(mcp=server)\n`,
      },
      'a Python list': { ...CHAINS, 'main.py': `${USE_CHAINS}agent = make(tools=[tide0] + [b.tide1])\n` },
    }),
  )('is an error in %s', async (_, files) => {
    expect(await lint(files)).toMatchObject({ tools: 2, findings: ['error duplicate-name'] });
  });

  test.each(
    Object.entries({
      'back ends that nothing joins': CHAINS,
      'back ends in one file': { 'a.py': chained(0) + chained(1) },
      'register functions that nothing joins': REGISTERS,
      'two servers of one file': {
        'a.ts': [0, 1]
          .map((i) => `function make${i}() { const server = new McpServer(); ${registered('server', i)} }`)
          .join('\n'),
      },
      'two servers that are given to register functions': {
        ...REGISTERS,
        'main.ts': `${IMPORTS}const a = new McpServer(), b = new McpServer();\nadd0(a);\nadd1(b);`,
      },
      'a variable that gets a new server': {
        'a.py': FASTMCP + [0, 1].map((i) => `mcp = FastMCP()\n${decorated('mcp.tool', i)}`).join(''),
      },
      'if and else': {
        ...REGISTERS,
        'main.ts': `${IMPORTS}const server = new McpServer();\nif (local) add0(server);\nelse add1(server);`,
      },
      'an early return': {
        'a.ts': `function add(server) { if (local) { ${registered('server', 0)} return; } ${registered('server', 1)} }`,
      },
      'a conditional item': { ...BARREL, 'main.ts': `${USE}export const tools = [local ? tide0 : tide1];` },
      'a table of back ends': { ...BARREL, 'main.ts': `${USE}export const tools = { gauge: tide0, almanac: tide1 };` },
      'a list of lists': { ...BARREL, 'main.ts': `${USE}export const tools = [[tide0], [tide1]];` },
      'inner agents': {
        ...CHAINS,
        'main.py': `${USE_CHAINS}team = [Agent(tools=[tide0]), AgentTool(Agent(tools=[b.tide1]))]\n`,
      },
      'two OpenAI namespaces': {
        'tools.json': ['gauge', 'almanac'].map((name, i) => ({
          type: 'namespace',
          name,
          description: `Tools of the ${name}.`,
          tools: [
            {
              type: 'function',
              name: 'find_tide',
              description: TEXTS[i],
              parameters: { type: 'object', properties: {} },
            },
          ],
        })),
      },
    }),
  )('is no finding in %s', async (_, files) => {
    expect(await lint(files)).toMatchObject({ tools: 2, findings: [] });
  });

  test('is no finding for the tools of a server and of its inner agents', async () => {
    const agent =
      "import { tideTool } from './tide.js';\nexport const ask = () => generateText({ tools: { find_tide: tideTool() } });";
    const { findings } = await lint({
      'served.ts': `import { server } from './server.js';\n${registered('server', 1)}`,
      'tide.ts': `import { tool } from 'ai';\nexport const tideTool = () => tool({ description: '${TEXTS[0]}', inputSchema: ${SCHEMA}, execute() {} });`,
      'checker.ts': agent,
      'planner.ts': agent,
    });
    expect(findings).toEqual([]);
  });

  test('is named by a run, which offers the first', async () => {
    const { stderr } = await makeProject(CHAINS).cli('run', '.', '--dry-run');
    expect(stderr).toContain('only the first: `find_tide` at port/a.py:2.');
  });
});

test('tools are confusable only where they meet, and are told so once', async () => {
  const files = pair(
    'a.ts b.ts',
    (i) => `export function add${i}(server) { ${registered('server', 0, `${['get', 'fetch'][i]}_tide`)} }`,
  );
  const main = `${IMPORTS}import { add2 } from './c.js';\nconst server = new McpServer();\nadd0(server);\nadd1(server);\n`;
  const other = { 'c.ts': `export function add2(server) { ${registered('server', 1, 'plan_trip')} }` };
  const mains = { 'x.ts': `${main}add2(server);`, 'y.ts': main + registered('server', 1, 'plan_voyage') };
  expect((await lint(files)).findings).toEqual([]);
  expect((await lint({ ...files, ...other, ...mains })).findings).toEqual(['warning confusable-tools']);
  const either = `${IMPORTS}if (kind === 'a') add0(server);\nif (kind === 'b') add1(server);`;
  expect((await lint({ ...files, 'x.ts': either })).findings).toEqual([]);
});

test('a description may name a tool that is not seen beside it', async () => {
  const mentioning = (name: string) => ({
    ...LITERALS,
    'c.ts': `export const tool = { name: 'sail', description: 'Cast off. Call ${name} first.', inputSchema: ${SCHEMA} };`,
  });
  expect((await lint(mentioning('find_tide'))).findings).toEqual([]);
  expect((await lint(mentioning('find_wind'))).findings).toEqual(['info unknown-mention']);
});

describe('a search', () => {
  const code = registered('server', 0);
  const listed = [{ name: 'find_tide', description: TEXTS[0], inputSchema: {} }];
  const other = [{ name: 'moor', description: 'Tie a boat up.', inputSchema: {} }];
  const request = { model: 'any', messages: [], tools: other };

  test.each([
    [
      'tests/cassettes/tide.yaml',
      { interactions: [{ request: { parsed_body: request }, response: {} }] },
      'a recording',
    ],
    ['data/tide.json', [{ request, response: {} }], 'a recording'],
    ['data/sent.json', [request, request], 'a recording'],
    ['src/__snapshots__/tools.json', other, 'a recording'],
    ['fixtures/tools.json', other, 'test data'],
    ['test/tools.json', other, 'test data'],
    ['src/mocks/tools.ts', code, 'a mock or test helper'],
    ['src/testHelpers/remote.ts', code, 'a mock or test helper'],
    ['src/mock-server.ts', code, 'a mock or test helper'],
    ['src/catalogue.json', listed, 'a copy of tools in code'],
    ['src/all.ts', `// @generated\nexport default [${literal(0)}];`, 'a copy of tools in code'],
  ])('leaves out %s and says so, unless it is named or listed', async (path, content, reason) => {
    const files = { 'src/tides.ts': code, [path]: content };
    expect(await lint(files)).toMatchObject({
      paths: ['src/tides.ts'],
      findings: [],
      stderr: `Left out 1 file with tools: ${path} (${reason}). Name a file to have it read.\n`,
    });
    const config = { 'toolgauge.json': { toolsets: { port: { files: [path] } } } };
    for (const result of [await lint(files, path), await lint({ ...files, ...config })])
      expect(result).toMatchObject({ paths: expect.arrayContaining([path]), stderr: '' });
  });

  test.each([
    ['src/mcp/test/runner-tools.ts', code],
    ['src/tools/snapshots/create.json', other],
    ['src/tools/mock-endpoint.ts', code],
    ['src/snapshots/restore.ts', code],
    ['src/reworded.json', [{ ...listed[0], description: TEXTS[1] }]],
    ['request.json', request],
  ])('reads %s', async (path, content) => {
    expect((await lint({ 'src/tides.ts': code, [path]: content })).paths).toContain(path);
  });

  test('reads a folder named test that the product imports from', async () => {
    const main = "import './test/runner-tools.js';";
    expect((await lint({ 'src/main.ts': main, 'src/test/runner-tools.ts': code })).tools).toBe(1);
  });

  test('reads of the evals only what the product imports, however indirectly', async () => {
    const files = {
      'src/main.ts': "import { server } from './evals/index.js';",
      'src/evals/index.ts': "export * from './grade.js';",
      'src/evals/grade.ts': code,
      'evals/tasks/answer.ts': registered('server', 1),
    };
    expect(await lint(files)).toMatchObject({
      paths: ['src/evals/grade.ts'],
      stderr: expect.stringContaining('1 file with tools: evals/tasks/answer.ts (code for evals or benchmarks)'),
    });
  });

  test('skips the helpers of tests, however deep they are', async () => {
    const files = { 'src/test/app.ts': code, 'src/mcp/test/app.ts': code, 'src/mcp/test/app.test.ts': '' };
    expect((await lint({ 'src/tides.ts': code, ...files })).paths).toEqual(['src/tides.ts']);
  });
});

test.each(
  Object.entries({
    'a tool that is filtered out and replaced': {
      'a.ts': `const all = [${literal(0)}];\nexport const tools = [...all.filter(keep), ${literal(1)}];`,
    },
    'two entry points': {
      ...REGISTERS,
      'main.ts': `${IMPORTS}const server = new McpServer();\nfunction a() { add0(server); }\nfunction b() { add1(server); }`,
    },
    'an early return': {
      ...REGISTERS,
      'main.ts': `${IMPORTS}function make(old) { const server = new McpServer(); if (old) { add0(server); return server; } add1(server); return server; }`,
    },
  }),
)('%s makes no duplicate', async (_, files) => {
  const { tools, findings } = await lint({ 'package.json': {}, ...files });
  expect([tools, findings.filter((each) => each.includes('duplicate-name'))]).toEqual([2, []]);
});

test('only a folder named `tools` excuses a name, and what the product imports is read', async () => {
  const server = `const server = new McpServer();\n${registered('server', 0)}`;
  const { paths } = await lint({
    'port-tools/tests/helper.ts': server,
    'src/tools/tests/helper.ts': server,
    'src/fixtures/list.ts': server,
    'src/fixtures/unused.ts': server,
    'src/server.ts': "import { server } from './fixtures/list.js';",
    'qa/test_runs.py': `${FASTMCP}mcp = FastMCP()\n${decorated('mcp.tool()', 0)}`,
    'qa/server.py': 'from qa.test_runs import mcp',
  });
  expect(paths.sort()).toEqual(['qa/test_runs.py', 'src/fixtures/list.ts']);
});

test('a workshop and a job queue have no tools', async () => {
  const { tools } = await lint({
    'a.py': 'def saw(board): return board\nshop = Workshop(tools=[saw])\n',
    'a.ts': "queue.define('send mail', { description: 'Send it.', inputSchema: z.object({}) }, async () => 1);",
  });
  expect(tools).toBe(0);
});
