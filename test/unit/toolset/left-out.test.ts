import { expect, test } from 'vitest';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { ToolReader } from '../../../server/src/tools/readers/read';

const read = (name, text) => new ToolReader().load(new SourceFile(`/none/${name}`, text));

const BODY = { name: 'get', description: 'Get an order.', parameters: { type: 'object', properties: { id: {} } } };
const YAML = 'name: get\ndescription: Get an order.\nparameters:\n  type: object\n  properties:\n    id: {}\n';

test.each([
  ['a.yaml', YAML],
  ['a.yaml', YAML.replace('parameters', 'inputSchema')],
  ['a.json', JSON.stringify(BODY, null, 2)],
  ['a.json', JSON.stringify([{ type: 'function', function: BODY }])],
])('a slip in the punctuation of %s never hides it', async (name, text) => {
  const slips = [...text.matchAll(/[:"{}[\],]|(?<=\n)/g)].map(({ 0: mark, index }) =>
    [text.slice(0, index), mark === '' ? '\t' : '', text.slice(index + mark.length)].join(''),
  );
  for (const slip of slips) {
    const { tools, problems } = await read(name, slip);
    expect(tools.length + problems.length, slip).toBeGreaterThan(0);
  }
});

test.each([
  ['a Helm template', 'name: {{ include "a" . }}\n{{- if .Values.a }}\nparameters:\n  type: object\n{{- end }}\n'],
  ['a pipeline', 'name: a: b\nparameters:\n  - name: list\n    type: object\n'],
  ['a workflow', 'name: a: b\njobs:\n  a:\n    with:\n      inputSchema: a.json\n'],
  ['an API', 'openapi: 3.0.0\nname: a: b\nparameters:\n  type: object\n'],
  ['a resource', 'apiVersion: v1\nname: a: b\nparameters:\n  type: object\n'],
])('%s that does not parse gets nothing', async (_, text) => {
  expect((await read('a.yaml', text)).problems).toEqual([]);
});

test.each(['steps: 3', 'apiVersion: v1', 'prompt: |\n  {{ history }}', 'example: {{ $x }}'])(
  'a broken tool is reported beside %j',
  async (other) => {
    const { tools, problems } = await read('a.yaml', `${other}\n${YAML.replace('an order', 'it: now')}`);
    expect(tools.length + problems.length).toBeGreaterThan(0);
    const listed = `${other}\ntools:\n- name: a\n\tdescription: Get.\n  input_schema:\n    type: object\n`;
    expect((await read('a.yaml', listed)).problems).not.toEqual([]);
  },
);

test.each([
  ['nme', 'name', YAML.replace('name', 'nme')],
  ['paramters', 'parameters', YAML.replace('parameters', 'paramters')],
  ['input_shema', 'input_schema', 'tools:\n- name: a\n  input_shema:\n    type: object\n'],
  ['nmae', 'name', '- type: function\n  function:\n    nmae: a\n    parameters: {type: object}\n'],
])('the key %s is reported at its place', async (typed, meant, text) => {
  expect((await read('a.yaml', text)).problems).toEqual([
    { offset: text.indexOf(typed), length: typed.length, message: expect.stringContaining(`mean \`${meant}\``) },
  ]);
});

const PYTHON = 'import os\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP("a")\nP = os.environ["P"]\n';
const SCRIPT = 'import { z } from "zod";\nimport { load } from "other";\nconst P = process.env.P;\n\n';

test.each([
  ['a.py', '@mcp.tool(name=f"{P}_a")\ndef a(): pass', [5]],
  ['a.py', 'def a(): pass\nmcp.add_tool(a, name=P)', [6]],
  ['a.py', 'for fn in load():\n    mcp.add_tool(fn)', [6]],
  ['a.py', 'for name in load():\n    mcp.tool()(getattr(os, name))', [6]],
  ['a.py', 'T = Tool(name=P + "a", description="Get it.", inputSchema={"type": "object"})', [5]],
  ['a.py', 'T = {"type": "function", "function": {"name": P, "description": "Get it.", "parameters": {}}}', [5]],
  ['a.py', 'T = [{"name": t.name, "description": t.description, "input_schema": t.schema} for t in load()]', []],
  ['a.py', 'def my_tool(fn):\n    return mcp.tool()(fn)\n@my_tool\ndef a(): pass', []],
  ['a.py', 'from mcp.server.fastmcp.tools import Tool\ndef a(): pass\nmcp.add_tool(Tool.from_function(a))', []],
  ['a.ts', 'server.registerTool(`${P}_a`, { description: "Get it." }, run);', [5]],
  ['a.ts', 's.registerTool(nameOf(x), { description: "Adds.", inputSchema: { a: z.number() } }, run)', [5]],
  ['a.ts', 'server.tool(P, "Get it.", { id: z.string() }, () => 1);', [5]],
  ['a.ts', 'const tools = [{ name: P + "a", description: "Get it.", inputSchema: { type: "object" } }];', [5]],
  ['a.ts', 'const tools = { [P]: tool({ description: "Get it.", inputSchema: z.object({}) }) };', [5]],
  ['a.ts', 'function add(name) { server.tool(name, "Get it.", {}, () => 1); }\nadd("a");\nadd(P);', [7]],
  ['a.ts', 'for (const t of load()) server.registerTool(t.name, { description: t.description }, t.run);', []],
])('%s: %j leaves out the tools at %j', async (name, text, lines) => {
  const { source, unnamed } = await read(name, (name === 'a.py' ? PYTHON : SCRIPT) + text);
  expect(unnamed.map((each) => source.rangeOf(each).start.line + 1)).toEqual(lines);
});
