import { buildSync, transformSync } from 'esbuild';
import fc from 'fast-check';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { applyTextEdits } from '../../../server/src/base/syntax/edit';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { ToolReader } from '../../../server/src/tools/readers/read';
import { unnamedIn } from '../../../server/src/tools/toolset';
import type { Token } from '../../../server/src/tools/readers/code/extraction';
import { mayDefineScriptTools } from '../../../server/src/tools/readers/typescript/candidate';
import { extractScriptTools } from '../../../server/src/tools/readers/typescript/extract';
import { extract } from '../../support/code';

const ZOD = "import { z } from 'zod';\n";
const SEEDED = { seed: 4, numRuns: 150 };

async function toolsOf(code: string, others: Record<string, string> = {}, name = 'main.ts') {
  const tools = await extract(extractScriptTools, { [name]: code, ...others });
  if (tools.length > 0) expect(mayDefineScriptTools(code), 'passes the cheap test').toBe(true);
  return tools;
}
const registered = (config: string, before = '') => `${ZOD}${before}\nserver.registerTool('add', ${config}, run);`;
const toolOf = async (config: string, before = '', others = {}) =>
  (await toolsOf(registered(config, before), others))[0];
const spelling = (token?: Token) => token?.source.text.slice(token.offset, token.offset + token.length);

const ADD = {
  name: 'add',
  description: 'Adds.',
  parameters: { type: 'object', properties: { a: { type: 'number' } }, required: ['a'] },
};
const SHAPE = '{ a: z.number() }';
const OBJECT = `z.object(${SHAPE})`;
const JSON_SCHEMA = JSON.stringify(ADD.parameters);
const HEAD = "name: 'add', description: 'Adds.'";

describe('ways to define a tool', () => {
  test.each([
    ['mcp', `s.registerTool('add', { description: 'Adds.', inputSchema: ${SHAPE} }, run)`],
    ['mcp', `s.registerTool('add', { description: 'Adds.', inputSchema: ${OBJECT} }, run)`],
    ['mcp', `s.experimental.tasks.registerToolTask('add', { description: 'Adds.', inputSchema: ${SHAPE} }, {})`],
    ['mcp', `s.tool('add', 'Adds.', ${SHAPE}, async () => 1)`],
    ['mcp', `s.tool('add', 'Adds.', ${OBJECT}.shape, run)`],
    ['mcp', `s.addTool({ ${HEAD}, parameters: ${OBJECT}, execute })`],
    ['mcp', `s.setRequestHandler(List, () => ({ tools: [{ ${HEAD}, inputSchema: ${JSON_SCHEMA} }] }))`],
    ['mcp', `import { zodToJsonSchema as j } from 'zod-to-json-schema'; x = { ${HEAD}, inputSchema: j(${OBJECT}) }`],
    ['mcp', `import { tool } from 'ai'; f({ tools: { add: tool({ description: 'Adds.', inputSchema: ${OBJECT} }) } })`],
    [
      'mcp',
      `import { tool } from 'ai'; const add = tool({ description: 'Adds.', parameters: ${OBJECT} }); f({ tools: { add } })`,
    ],
    ['mcp', `f({ tools: { add: { description: 'Adds.', inputSchema: ${OBJECT} } } })`],
    ['mcp', `x = () => ({ add: L({ description: 'Adds.', parameters: ${OBJECT}, execute: run }) })`],
    ['mcp', `addTool(server, 'add', 'Adds.', ${SHAPE}, () => 1)`],
    ['mcp', `tool(run, { ${HEAD}, schema: ${OBJECT} })`],
    ['mcp', `new DynamicStructuredTool({ ${HEAD}, schema: ${OBJECT}, func })`],
    ['mcp', `class Add extends StructuredTool { name = 'add'; description = 'Adds.'; schema = ${OBJECT} }`],
    ['mcp', `createTool({ id: 'add', description: 'Adds.', inputSchema: ${OBJECT} })`],
    ['mcp', `defineTool((args) => ({ ${HEAD}, schema: ${SHAPE}, handler }))`],
    ['mcp', `const addTool = { name: 'add', config: { description: 'Adds.', inputSchema: ${SHAPE} } }`],
    ['mcp', `const t = { ${HEAD}, inputSchema: ${SHAPE} }; for (const u of [t]) s.registerTool(u.name, { ...u }, run)`],
    ['mcp', `function offer(n, d, shape) { s.tool(n, d, shape, run) } offer('add', 'Adds.', ${SHAPE})`],
    ['mcp', `['add'].forEach((name) => s.tool(name, 'Adds.', ${SHAPE}, run))`],
    ['openai-chat', `x = [{ type: 'function', function: { ${HEAD}, parameters: ${JSON_SCHEMA} } }]`],
    ['openai-chat', `zodFunction({ ${HEAD}, parameters: ${OBJECT} })`],
    ['openai-responses', `x = [{ type: 'function', ${HEAD}, parameters: ${JSON_SCHEMA} }]`],
    ['anthropic', `x = [{ ${HEAD}, input_schema: ${JSON_SCHEMA} }]`],
    ['anthropic', `betaZodTool({ ${HEAD}, inputSchema: ${OBJECT}, run })`],
    ['gemini', `x = { functionDeclarations: [{ ${HEAD}, parametersJsonSchema: ${JSON_SCHEMA} }] }`],
    ['bedrock', `x = { toolSpec: { ${HEAD}, inputSchema: { json: ${JSON_SCHEMA} } } }`],
  ])('%s: %s', async (envelope, code) => {
    const tools = await toolsOf(ZOD + code);
    expect(tools.map((tool) => [tool.envelope, tool.fields, tool.unknown])).toEqual([[envelope, ADD, []]]);
  });

  test.each([
    ['', {}],
    ["'Adds.',", { description: 'Adds.' }],
    [`${SHAPE},`, { parameters: ADD.parameters }],
    ['{ readOnlyHint: true },', { annotations: { readOnlyHint: true } }],
    [`'Adds.', ${SHAPE}, { readOnlyHint: true },`, { ...ADD, annotations: { readOnlyHint: true } }],
  ])('server.tool(name, %s handler)', async (middle, fields) => {
    const [tool] = await toolsOf(`${ZOD}server.tool('add', ${middle} () => 1)`);
    expect(tool.fields).toEqual({ name: 'add', ...fields });
  });

  test('a tool that is registered twice is there twice', async () => {
    expect(await toolsOf("s.tool('a', 'One.', run); s.tool('a', 'Two.', run);")).toHaveLength(2);
  });

  test('a tool that is only handed on belongs to the file that defines it', async () => {
    const code = "import { t } from './t'; s.registerTool(t.name, { description: t.description }, run);";
    expect(await toolsOf(code, { 't.ts': `${ZOD}export const t = { ${HEAD}, inputSchema: ${SHAPE} };` })).toEqual([]);
  });

  test("a project's wrapper may add parameters", async () => {
    const [tool] = await toolsOf(`${ZOD}
      const pageTool = (make) => (args) => {
        const tool = make(args);
        return { ...tool, schema: { ...tool.schema, page: z.string(), ...(args.tabs ? { tab: z.string() } : {}) } };
      };
      pageTool(() => ({ ${HEAD}, schema: ${SHAPE} }));`);
    expect(Object.keys(tool.fields.parameters.properties)).toEqual(['a', 'page']);
    expect(tool.unknown).toContain('/parameters/properties/tab');
  });

  test.each([
    "program.add({ name: 'port', description: 'The port.', schema: { type: 'number' } })",
    "x = { name: 'rule', meta: { description: 'A rule.', schema: [{ type: 'object' }] }, create }",
    "x = { name: 'body', in: 'body', description: 'A pet.', schema: { type: 'object' } }",
    "x = { type: 'function', function: { name: 'add', arguments: '{}' } }",
    "x = { type: 'function', name: 'transfer', inputs: [], outputs: [] }",
    "x = { name: 'get', description: 'Gets.', parameters: [{ name: 'id' }] }",
    "client.callTool('add', { description: 'An issue.' }, options)",
    "vscode.lm.registerTool('add', new AddTool())",
    "interface Tool { name: 'add'; description: 'Adds.'; inputSchema: { type: 'object' } }",
    'const ToolSchema = z.object({ name: z.string(), description: z.string(), inputSchema: z.object({}) })',
    `s.registerPrompt('add', { description: 'Adds.', argsSchema: ${SHAPE} }, run)`,
    `s.prompt('add', 'Adds.', ${SHAPE}, run)`,
    `generateObject({ ${HEAD}, schema: ${OBJECT} })`,
    `defineFlow({ name: 'add', inputSchema: ${OBJECT} }, run)`,
  ])('no tool: %s', async (code) => {
    expect(await toolsOf(ZOD + code)).toEqual([]);
  });
});

describe('a tool whose name is computed', () => {
  const linesLeftOut = async (code) =>
    unnamedIn([
      await new ToolReader().load(new SourceFile('/none/main.ts', `import { tool } from 'ai'; ${ZOD}${code}`)),
    ]).map((token) => token.source.rangeOf(token).start.line);
  const KEYLESS = `tool({ description: t('add'), inputSchema: ${OBJECT}, execute })`;
  const WRAPPER = 'function offer(name, text, shape) { s.tool(name, text, shape, run) }\n';

  test.each([
    [`s.tool(prefixed('add'), ${SHAPE}, () => 1)`, [1]],
    [`s.registerTool(prefixed('add'), { description: t('add'), inputSchema: ${SHAPE} }, run)`, [1]],
    ["import cfg from 'cfg'; s.registerTool(cfg.addName, { description: cfg.addText }, run)", [1]],
    ["import { ADD } from 'cfg'; s.registerTool(ADD, { description: t('add') }, run)", [1]],
    ["const name = prefixed('add'); s.registerTool(name, { description: t('add') }, run)", [1]],
    ['function offer(prefix) { s.tool(`${prefix}_add`, {}, () => 1) }', [1]],
    [`x = [{ name: prefixed('add'), description: t('add'), inputSchema: ${SHAPE} }]`, [1]],
    [`for (const name of ['add', process.env.B]) s.tool(name, ${SHAPE}, () => 1)`, [1]],
    [`${WRAPPER}offer(prefixed('add'), t('add'), ${SHAPE})`, [2]],
    [`export const add = ${KEYLESS}`, [1]],
    [`const add = ${KEYLESS}; const tools = { add }`, []],
    [`const add = () => ${KEYLESS}; const tools = { add: add() }`, []],
    [`${WRAPPER}offer('add', 'Adds.', ${SHAPE})`, []],
    [`const myTool = (c) => tool({ ...c }); const add = myT${KEYLESS.slice(1)}; const tools = { add }`, []],
    [`export ${WRAPPER}`, []],
    ['for (const each of all) s.registerTool(each.name, each.config, each.run)', []],
    ['for (const [name, each] of Object.entries(all)) s.registerTool(name, each.config, each.run)', []],
    ['all.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))', []],
    ['const wrap = (each) => tool({ description: each.description, inputSchema: each.schema })', []],
  ])('%s is reported at %j', async (code, lines) => {
    expect(await linesLeftOut(code)).toEqual(lines);
  });
});

describe('values', () => {
  test.each([
    ["'a' + `b${1 + 2}` + '\\u0041\\n'", '', 'ab3A\n'],
    ["['a', false, ...B].filter(Boolean).join(' ').trim()", "const B = ['b '] as const;", 'a b'],
    ['E.A + N.x.y', "enum E { A = 'a' } const N = Object.freeze({ x: { y: 'b' } });", 'ab'],
    ['dedent`\n    a\n      b\n  `', "import dedent from 'dedent';", 'a\n  b'],
    ["flag ? 'a' : 'a'", '', 'a'],
    ["say('a')", "function say(x, { end = '.' } = {}) { if (!x) return ''; return x + end; }", 'a.'],
    ['Object.keys(O).map((key) => `"${key}"`).join()', 'const O = { a: 1, b: 2 };', '"a","b"'],
    ['O.a', "const O = {}; O.a = 'a';", 'a'],
    [Array(1000).fill("'a'").join(' + '), '', 'a'.repeat(1000)],
  ])('are followed (%#)', async (expression, before, description) => {
    expect((await toolOf(`{ description: ${expression} }`, before)).fields.description).toBe(description);
  });

  test.each([
    ["flag ? 'a' : 'b'", ''],
    ['`a ${process.env.B}`', ''],
    ['text', "import { text } from 'package';"],
    ['text', "let text = 'a'; if (flag) text += 'b';"],
    ['text', "let text; if (flag) text = 'b';"],
    ['O.a', "const O = { a: 'a' }; function later() { O.a = 'b'; }"],
    ["lines.join('')", "const lines = ['a']; lines.push('b');"],
    ['a', 'const a = b, b = a;'],
    ['f(1)', 'const f = (x) => f(x) + f(x);'],
    ["g(g(g(g(g('0123456789')))))", 'const f = (x) => x + x + x + x; const g = (x) => f(f(x));'],
    ['('.repeat(500) + '[x, '.repeat(500) + ']'.repeat(500) + '.join()' + ')'.repeat(500), ''],
  ])('are unknown rather than guessed (%#)', async (expression, before) => {
    const tool = await toolOf(`{ description: ${expression} }`, before);
    expect([tool.fields, tool.unknown]).toEqual([{ name: 'add' }, ['/description']]);
  });

  test('a parameter keeps what is known of it', async () => {
    const tool = await toolOf('{ inputSchema: { a: other, b: z.enum(list).describe(text), ...more } }');
    expect(tool.fields.parameters).toEqual({
      type: 'object',
      properties: { a: {}, b: { type: 'string' } },
      required: ['b'],
    });
    expect(tool.unknown.map((pointer) => pointer.replace('/parameters', ''))).toEqual([
      '/properties/a',
      '/properties/b/enum',
      '/properties/b/description',
      '/properties/*',
      '/required',
    ]);
  });

  test('a schema that contains itself ends in an unknown', async () => {
    const tool = await toolOf(
      '{ inputSchema: { tree } }',
      'const tree = z.lazy(() => z.object({ left: tree, right: tree }));',
    );
    expect(tool.unknown[0]).toMatch(/^\/parameters\/properties\/tree\/properties\/left/);
    expect(tool.unknown.length).toBeLessThan(10);
  });
});

describe('modules', () => {
  const files = {
    'main.ts': `import * as shared from './shared/index.js'; import text, { v, Names } from './shared';
      server.registerTool(Names.Add, { description: text, inputSchema: { a: v.number(), ...shared.none } }, run);`,
    'shared/index.ts': "export * from './names.js'; export { z as v } from 'zod'; export default 'Adds.';",
    'shared/names.ts': "export * from './index.js'; export enum Names { Add = 'add' } export const none = {};",
  };
  const compilers = {
    'as written': (code: string) => code,
    'tsc, as ES modules': (code: string) => ts.transpile(code, { module: ts.ModuleKind.ESNext, target: 9 }),
    'tsc, as CommonJS': (code: string) => ts.transpile(code, { module: ts.ModuleKind.CommonJS, target: 9 }),
    'esbuild, minified': (code: string) => transformSync(code, { loader: 'ts', format: 'esm', minify: true }).code,
  };
  test.each(Object.entries(compilers))('%s', async (_, compile) => {
    const compiled = Object.entries(files).map(([name, code]) => [
      compile(code) === code ? name : name.replace('.ts', '.js'),
      compile(code),
    ]);
    const tools = await extract(extractScriptTools, Object.fromEntries(compiled));
    expect(tools.map(({ fields, unknown }) => [fields, unknown])).toEqual([[ADD, []]]);
  });

  test.each([
    ["import { z } from 'zod/v3'", false],
    ["import { z } from 'zod/v3'", true],
    ["import { z } from 'zod'", true],
    ["import * as z from 'zod'", false],
  ])('a bundle with zod in it: %s, minified: %s', async (head, minify) => {
    const contents = `${head}; server.tool('add', 'Adds.', ${OBJECT}.shape, run);`;
    const stdin = { contents, resolveDir: import.meta.dirname };
    const [bundle] = buildSync({ stdin, bundle: true, minify, write: false }).outputFiles;
    expect((await toolsOf(bundle.text, {}, 'main.js')).map(({ fields }) => fields)).toEqual([ADD]);
  });

  test('require and module.exports', async () => {
    const code = "const { shape } = require('./shape'); s.tool('add', 'Adds.', shape, run);";
    const shape = `const { z } = require('zod'); module.exports = { shape: ${SHAPE} };`;
    expect((await toolsOf(code, { 'shape.js': shape }, 'main.cjs'))[0].fields).toEqual(ADD);
  });

  test('the key that names a tool may be in another file', async () => {
    const sum = `${ZOD}import { tool } from 'ai'; export const sum = tool({ description: 'Adds.', inputSchema: ${OBJECT} });`;
    const code = "import { sum } from '@/sum'; streamText({ tools: { add: sum } });";
    expect((await toolsOf(code, { 'src/sum.ts': sum, 'package.json': '{}' }))[0].fields).toEqual(ADD);
  });
});

describe('zod', () => {
  const { schema } = fc.letrec<{ schema: string; bare: string; object: string }>((tie) => ({
    object: fc
      .tuple(
        tie('schema'),
        tie('schema'),
        fc.constantFrom(
          '',
          '.partial()',
          '.pick({ a: true })',
          '.omit({ a: true })',
          '.extend({ a: z.null() })',
          '.strict()',
        ),
      )
      .map(([a, b, method]) => `z.object({ a: ${a}, b: ${b} })${method}`),
    bare: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        'z.string().min(1).max(9).min(0)',
        'z.string().regex(/^a\\d$/).trim()',
        'z.number().positive().lte(5)',
        'z.number().int().min(1).max(3)',
        'z.boolean().default(true)',
        "z.enum(['a', 'b'])",
        "z.literal('a')",
        'z.string().refine(() => true)',
      ),
      tie('schema').map((item) => `z.array(${item}).min(1)`),
      tie('object'),
    ),
    schema: fc
      .tuple(tie('bare'), fc.subarray([".describe('Text.')", '.optional()', '.transform((x) => x)']))
      .map((parts) => parts.flat().join('')),
  }));

  test('gives what zod itself gives', () =>
    fc.assert(
      fc.asyncProperty(schema, async (code) => {
        const whole = `z.object({ p: ${code} })`;
        const { $schema, ...expected } = z.toJSONSchema(new Function('z', `return ${whole}`)(z), { io: 'input' });
        expect($schema).toBeDefined();
        const tool = await toolOf(`{ inputSchema: ${whole} }`);
        expect([tool.fields.parameters, tool.unknown]).toEqual([expected, []]);
      }),
      SEEDED,
    ));

  test.each([
    ['^3.25.0', undefined, []],
    ['^4.1.0', ['a'], []],
    ['*', [], ['/parameters/required']],
  ])('whether z.any() is required depends on the version: %s', async (zod, required, unknown) => {
    const tool = await toolOf('{ inputSchema: { a: z.any() } }', '', {
      'package.json': JSON.stringify({ dependencies: { zod } }),
    });
    expect([tool.fields.parameters.required, tool.unknown]).toEqual([required, unknown]);
  });
});

describe('half-typed files', () => {
  const tool = (name: string, shape = SHAPE) =>
    `server.registerTool('${name}', {\n  description: 'Adds.',\n  inputSchema: ${shape},\n}, async () => {});\n`;

  test.each([
    '{ a: z.number(). }',
    '{ a: z.number().describe( }',
    '{ a: , b: z.string() }',
    "{ a: z.number().describe('The }",
  ])('%s', async (shape) => {
    const tools = await toolsOf(ZOD + tool('first') + tool('broken', shape) + tool('last'));
    const whole = tools.filter(({ unknown }) => unknown.length === 0);
    expect(whole.map(({ fields }) => fields)).toEqual(['first', 'last'].map((name) => ({ ...ADD, name })));
  });

  test('a cut anywhere keeps the tools before it', () => {
    const [kept, rest] = [ZOD + tool('first'), tool('second') + tool('third')];
    return fc.assert(
      fc.asyncProperty(fc.nat(rest.length), fc.nat(30), async (at, length) => {
        const tools = await toolsOf(kept + rest.slice(0, at) + rest.slice(at + length));
        expect(tools[0].fields).toEqual({ ...ADD, name: 'first' });
      }),
      SEEDED,
    );
  });
});

describe('origins', () => {
  test('lead to the token, at any depth and in any file', async () => {
    const { origins, whole } = await toolOf(
      "{ description: TEXT, annotations: { readOnlyHint: true }, inputSchema: { list: z.array(z.object({ size: z.number().max(9).default(2).describe('😀 Size.'), unit: z.enum(['m']) })) } }",
      "import { TEXT } from './text';",
      { 'text.ts': 'export const TEXT = `Adds.`;' },
    );
    const inner = '/parameters/properties/list/items/properties';
    const pointers = ['/name', '/description', '/annotations/readOnlyHint'].concat(
      ['size/type', 'size/maximum', 'size/default', 'size/description', 'unit/enum', 'unit/enum/0'].map(
        (end) => `${inner}/${end}`,
      ),
    );
    expect(pointers.map((pointer) => spelling(origins.get(pointer)?.value))).toEqual([
      "'add'",
      '`Adds.`',
      'true',
      'number',
      '9',
      '2',
      "'😀 Size.'",
      "['m']",
      "'m'",
    ]);
    expect(spelling(origins.get(`${inner}/unit`)?.key)).toBe('unit');
    expect(spelling(whole)).toMatch(/^server.registerTool\(.*run\)$/);
  });

  test('set writes any text in the quotes that were there', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...'\'"`'),
        fc.string({ unit: fc.constantFrom(...'\'"`\\n\n\r${}é') }),
        async (quote, text) => {
          const code = registered(`{ description: ${quote}Old.${quote} }`);
          const [edit] = (await toolsOf(code))[0].origins.get('/description').set(text);
          expect(edit.text[0]).toBe(quote);
          expect((await toolsOf(applyTextEdits(code, [edit])))[0].fields.description).toBe(text);
        },
      ),
      SEEDED,
    ));

  test('a text that is put together cannot be set', async () => {
    expect((await toolOf("{ description: 'a' + 'b' }")).origins.get('/description').set).toBeUndefined();
  });

  test('nothing is added to what a helper makes for all of its callers', async () => {
    const tool = await toolOf(
      "{ inputSchema: { type: 'object', properties: { a: text() } } }",
      "const text = () => ({ type: 'string' });",
    );
    expect(tool.origins.get('/parameters/properties/a').add).toBeUndefined();
  });

  const A = '/parameters/properties/a';
  test.each([
    [A, "s.tool('add', { a: z.number()§ }, run)", ".describe('New.')"],
    [A, 'const a = z.number(); s.tool("add", { a§ }, run)', ': a.describe("New.")'],
    [A, "x = { name: 'add', inputSchema: { properties: { a: { type: 'number'§ } } } }", ", description: 'New.'"],
    ['', `s.tool('add'§, ${SHAPE}, run)`, ", 'New.'"],
    ['', `s.registerTool('add', { inputSchema: ${SHAPE}§ }, run)`, ", description: 'New.'"],
    ['', `s.addTool({\n  name: 'add'§,\n  parameters: ${OBJECT},\n})`, ",\n  description: 'New.'"],
  ])('add at "%s" in %s', async (pointer, marked, added) => {
    const code = ZOD + marked.replace('§', '');
    const edits = (await toolsOf(code))[0].origins.get(pointer).add('description', 'New.');
    expect(applyTextEdits(code, edits)).toBe(ZOD + marked.replace('§', added));
  });
});
