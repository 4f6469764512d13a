import { describe, expect, test } from 'vitest';
import { readFromDisk } from '../../../server/src/base/syntax/source';
import { ToolReader } from '../../../server/src/tools/readers/read';
import { mayDefineScriptTools } from '../../../server/src/tools/readers/typescript/candidate';
import { extractScriptTools } from '../../../server/src/tools/readers/typescript/extract';
import { toolsIn } from '../../../server/src/tools/toolset';
import { loadToolFiles } from '../../../server/src/tools/search/load';
import { extract } from '../../support/code';
import { makeProject } from '../../support/project';

const ZOD = "import { z } from 'zod';\n";
const SHAPE = '{ a: z.number() }';
const OBJECT = `z.object(${SHAPE})`;
const TEXT = "'Adds two.'";
const CONFIG = `{ description: ${TEXT}, inputSchema: ${OBJECT} }`;
const ADD = {
  name: 'add',
  description: 'Adds two.',
  parameters: { type: 'object', properties: { a: { type: 'number' } }, required: ['a'] },
};

const KIT = `${ZOD}
export function offer(run, shape, name, text) { server.tool(name, text, shape, run) }
export const prefixed = (name, text, shape) => offer(run, shape, 'a' + name, text);
export const put = ({ name, description, schema }, run) => server.tool(name, description, schema, run);
export function ask(name, text, shape, run) { server.prompt(name, text, shape, run) }
export const register = (name, text, shape, run) => server.prompt(name, text, shape, run);
export class Declared { constructor(readonly name, readonly label, readonly description, readonly parameterSchema) {} }
export abstract class Sum { verb = 'Does'; schema = ${OBJECT}; get description() { return this.verb + ' two.' } }
export class Named { name = 'add'; description = ${TEXT}; schema = ${OBJECT}; execute() {} }
`;

async function toolsOf(body: string) {
  const code = `${ZOD}import { offer, prefixed, put, ask, register, Declared, Sum, Named } from './kit';\n${body}`;
  const tools = await extract(extractScriptTools, { 'main.ts': code, 'kit.ts': KIT });
  if (tools.length > 0) expect(mayDefineScriptTools(code), 'passes the cheap test').toBe(true);
  return tools.map(({ fields, unknown }) => [fields, unknown]);
}

test.each([
  `x.portTool('add', ${CONFIG}, run)`,
  `x.expose('add', ${CONFIG}, run)`,
  `x.expose('add', ${CONFIG})`,
  `tools.add('add', { description: ${TEXT}, schema: ${SHAPE} })`,
  `addTool(ctx, 'add', ${SHAPE}, ${TEXT}, () => 1)`,
  `addTool(${TEXT}, () => 1, 'add', ${SHAPE})`,
  `x.readTool(scope, 'add', ${CONFIG}, run)`,
  `offer(run, ${SHAPE}, 'add', ${TEXT})`,
  `prefixed('dd', ${TEXT}, ${SHAPE})`,
  `put({ name: 'add', description: ${TEXT}, schema: ${SHAPE} }, run)`,
  `function addTool(n, d, s) { server.tool('a' + n, d, s, run) } addTool('dd', ${TEXT}, ${SHAPE})`,
  `enum N { Add = 'add' } x.portTool(N.Add, ${CONFIG}, run)`,
  `const N = Object.freeze({ math: { add: 'add' } } as const); x.portTool(N.math.add, ${CONFIG}, run)`,
  `class AddTool { static Name = 'add'; description = ${TEXT}; schema = ${OBJECT} }`,
  `class Add implements Tool { getName() { return 'add' } getDescription() { return ${TEXT} } getInputSchema() { return ${OBJECT} } }`,
  `class Add { name = 'add'; description = ${TEXT}; inputSchema = ${OBJECT} }`,
  `class AddTool extends Sum { name = 'add'; verb = 'Adds' }`,
  `class AddTool extends Declared { static Id = 'add'; constructor() { super(AddTool.Id, 'Sum', ${TEXT}, ${OBJECT}) } }`,
  `class Add extends BaseTool { constructor() { super({ name: 'add', description: ${TEXT}, schema: ${OBJECT} }) } }`,
  `const toolDefs = { add: { parameters: ${OBJECT} } }; x = { add: tool({ ...toolDefs.add, description: () => ${TEXT}, execute }) }`,
  `const toolDefs = { add: { description: 'Old.', parameters: ${OBJECT} } }; x = { add: tool({ ...toolDefs.add, description: ${TEXT}, execute }) }`,
  `const tools = { add: { inputSchema: ${OBJECT} } }; for (const [n, d] of Object.entries(tools)) s.registerTool(n, { ...d, description: ${TEXT} }, run)`,
])('is one tool: %s', async (code) => {
  expect(await toolsOf(code)).toEqual([[ADD, []]]);
});

test.each([
  `ask('add', ${TEXT}, ${SHAPE}, () => 1)`,
  `register('add', ${TEXT}, ${SHAPE}, () => 1)`,
  `app.post('/add', ${CONFIG}, run)`,
  `app.post('add', { description: ${TEXT}, schema: ${OBJECT} }, () => 1)`,
  `cli.command('add', ${CONFIG}, run)`,
  `s.registerResource('add', ${CONFIG}, run)`,
  `check('add', ${TEXT}, ${OBJECT}, () => 1)`,
  `class ToolsCommand extends Command { name = 'add'; description = ${TEXT}; run() {} }`,
  `class AddPrompt { name = 'add'; description = ${TEXT}; schema = ${OBJECT}; execute() {} }`,
  'class QuietTool extends Named {}',
  'class ATool extends BTool {} class BTool extends ATool {}',
  `export const toolDefs = { add: { parameters: ${OBJECT} } }`,
])('is no tool: %s', async (code) => {
  expect(await toolsOf(code)).toEqual([]);
});

test('a schema in a notation of its own is unknown', async () => {
  const code = `class AddTool { name = 'add'; description = ${TEXT}; schema = { a: { kind: 1 } }; execute() {} }`;
  expect(await toolsOf(code)).toEqual([[{ name: 'add', description: ADD.description }, ['/parameters']]]);
});

test('a table in another file is not counted again', async () => {
  const project = makeProject({
    'defs.ts': `${ZOD}export const toolDefs = { add: ${CONFIG}, sub: { inputSchema: ${OBJECT} } }`,
    'main.ts': `import { toolDefs } from './defs';
      x = { add: tool({ ...toolDefs.add, execute }), sub: tool({ ...toolDefs.sub, description: 'Less.', execute }) }`,
  });
  const tools = toolsIn((await loadToolFiles([project.root])).files);
  expect(tools.map(({ spec }) => [spec.name, spec.description])).toEqual([
    ['add', ADD.description],
    ['sub', 'Less.'],
  ]);
});

describe('imports from elsewhere in the project', () => {
  async function descriptionFrom(specifier: string, files: Record<string, string | object>) {
    const project = makeProject({
      'package.json': {},
      'apps/a/package.json': { name: 'a' },
      'apps/a/main.ts': `import { text } from '${specifier}'; s.registerTool('add', { description: text }, run)`,
      'libs/b/src/index.ts': "export const text = 'index'",
      'libs/b/src/more/text.ts': "export const text = 'more'",
      'libs/b/dist/index.js': "export const text = 'built'",
      ...files,
    });
    return (await new ToolReader().load(readFromDisk(project.path('apps/a/main.ts')))).tools[0].spec.description;
  }
  const npm = (manifest: object) => ({
    'package.json': { workspaces: ['libs/*'] },
    'libs/b/package.json': { name: '@p/b', ...manifest },
  });
  const paths = '{ /* note */ "compilerOptions": { "paths": { "*": ["./*"], "$b/*": ["libs/b/src/*"], } } }';

  test.each([
    ['@p/b', 'index', npm({ main: 'src/index.ts' })],
    ['@p/b', 'index', npm({ exports: { types: './dist/index.d.ts', default: './dist/index.js' } })],
    ['@p/b/text', 'more', npm({ exports: { './*': { import: './dist/more/*.mjs' } } })],
    ['@p/b/src/more/text', 'more', npm({})],
    ['@p/b', 'index', { ...npm({}), 'package.json': {}, 'pnpm-workspace.yaml': 'packages:\n  - libs/**' }],
    [
      '@p/b',
      'index',
      { ...npm({}), 'package.json': {}, 'apps/a/package.json': { dependencies: { '@p/b': 'file:../../libs/b' } } },
    ],
    ['$b/more/text.js', 'more', { 'base.json': paths, 'apps/a/tsconfig.json': { extends: '../../base' } }],
    ['b/src', 'index', { 'tsconfig.json': { compilerOptions: { baseUrl: 'libs' } } }],
    [
      '#t',
      'own',
      { 'apps/a/package.json': { imports: { '#t': './t.js' } }, 'apps/a/t.ts': "export const text = 'own'" },
    ],
    ['@p/b', undefined, { ...npm({}), 'package.json': { workspaces: ['libs/*', '!libs/b'] } }],
    ['@p/b', undefined, { 'tsconfig.json': { extends: './tsconfig.json' }, 'pnpm-workspace.yaml': 'packages: [*a' }],
  ])('%s gives %s (%#)', async (specifier, expected, files) => {
    expect(await descriptionFrom(specifier, files)).toBe(expected);
  });
});

test('a tool whose own file shows no sign of one is found where it is registered', async () => {
  const { path } = makeProject({
    'add.ts': `${ZOD}const parametersSchema = ${OBJECT};
const explain = () => ${TEXT};
export const addTool = { name: 'add', explain, parametersSchema, handler: run };`,
    'main.ts': `import { addTool } from './add';
server.registerTool(addTool.name, { description: addTool.explain(), inputSchema: addTool.parametersSchema }, run);`,
  });
  const { files } = await loadToolFiles([path('.')]);
  expect(toolsIn(files).map(({ spec }) => spec)).toMatchObject([{ name: 'add', description: 'Adds two.' }]);
});
