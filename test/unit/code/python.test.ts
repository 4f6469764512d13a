import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyTextEdits } from '../../../server/src/base/syntax/edit';
import type { ExtractedTool, Token } from '../../../server/src/tools/readers/code/extraction';
import { mayDefinePythonTools } from '../../../server/src/tools/readers/python/candidate';
import { extractPythonTools } from '../../../server/src/tools/readers/python/extract';
import { extract } from '../../support/code';

const IMPORTS = 'from typing import Annotated, Any, Literal, Optional, Union\nfrom pydantic import BaseModel, Field\n';
const SDK = `${IMPORTS}from mcp.server.fastmcp import Context, FastMCP\nmcp = FastMCP("shop")\n`;
const FASTMCP = `${IMPORTS}from fastmcp import Context, FastMCP\nmcp = FastMCP("shop")\n`;

/** Whatever has tools must also pass the cheap test. */
async function read(source: string | Record<string, string>): Promise<ExtractedTool[]> {
  const files = typeof source === 'string' ? { 'server.py': source } : source;
  const tools = await extract(extractPythonTools, files);
  if (tools.length > 0) expect(mayDefinePythonTools(Object.values(files)[0])).toBe(true);
  return tools;
}

const one = async (source: Parameters<typeof read>[0]) => (await read(source))[0];
const names = async (source: Parameters<typeof read>[0]) => (await read(source)).map(({ fields }) => fields.name);
const schemaOf = ({ fields }: ExtractedTool) =>
  fields.parameters as { properties: Record<string, object>; required?: string[] };
const signature = (parameters: string, before = '') => one(`${SDK}${before}\n@mcp.tool()\ndef f(${parameters}): ...\n`);
const textAt = (token?: Token) => token?.source.text.slice(token.offset, token.offset + token.length);
const nullable = (schema: object) => ({ anyOf: [schema, { type: 'null' }] });
const [STRING, INTEGER] = [{ type: 'string' }, { type: 'integer' }];

describe('what makes a tool', () => {
  const ADD = 'def add(a: int): ...\n';

  it.each([
    ['a bare decorator', `@mcp.tool\n${ADD}`],
    ['any receiver', `@app.state.server.tool()\nasync ${ADD}`],
    ['a name', '@mcp.tool(name="add")\ndef f(a: int): ...'],
    ['a positional name', '@mcp.tool("add")\ndef f(a: int): ...'],
    ['a called decorator', `${ADD}mcp.tool(title="Add")(add)`],
    ['add_tool', `${ADD}mcp.add_tool(add)`],
    ['a loop', `${ADD}for fn in [add]:\n    mcp.tool()(fn)`],
    ['a function that registers', 'def register(server: FastMCP):\n    @server.tool()\n    def add(a: int): ...'],
    ['a method', 'class T:\n    def setup(self, s):\n        s.tool(name="add")(self.f)\n    def f(self, a: int): ...'],
    ['an alias', `tool = mcp.tool\n@tool()\n${ADD}`],
    [
      'a helper that returns the decorator',
      `def my_tool(**kw):\n    return mcp.tool(**kw)\n@my_tool(name="add")\ndef f(a: int): ...`,
    ],
    [
      "a project's own decorator",
      `def safe_tool(fn):\n    @functools.wraps(fn)\n    def wrapper(*args): ...\n    return mcp.tool()(wrapper)\n@safe_tool\n${ADD}`,
    ],
    ['the Agents SDK', 'from agents import function_tool\n@function_tool(name_override="add")\ndef f(a: int): ...'],
    ['LangChain', `from langchain_core.tools import tool as lc\n@lc\n${ADD}`],
    ['from_function', `from langchain_core.tools import StructuredTool\n${ADD}StructuredTool.from_function(func=add)`],
    [
      'a subclass of BaseTool',
      'from langchain_core.tools import BaseTool\nclass A(BaseTool):\n    name: str = "add"\n    def _run(self, a: int): ...',
    ],
  ])('%s', async (_, code) => {
    const tools = await read(FASTMCP + code);
    expect(tools.map(({ fields }) => fields)).toMatchObject([{ name: 'add', parameters: { required: ['a'] } }]);
    expect(schemaOf(tools[0]).properties).toEqual({ a: INTEGER });
  });

  const SCHEMA = '{"type": "object", "properties": {"a": {"type": "integer", "default": None}}}';
  const BODY = `"name": "add", "description": "Adds."`;

  it.each([
    ['mcp', `{${BODY}, "inputSchema": ${SCHEMA}}`],
    ['mcp', `types.Tool(name="add", description="Adds.", input_schema=${SCHEMA})`],
    ['anthropic', `{${BODY}, "input_schema": ${SCHEMA}}`],
    ['openai-chat', `{"type": "function", "function": {${BODY}, "parameters": ${SCHEMA}}}`],
    ['openai-chat', `{${BODY}, "parameters": ${SCHEMA}}\ntools = [{"type": "function", "function": x}]`],
    ['openai-responses', `dict(type="function", name="add", description="Adds.", parameters=${SCHEMA})`],
    ['bedrock', `{"toolSpec": {${BODY}, "inputSchema": {"json": ${SCHEMA}}}}`],
    ['gemini', `FunctionDeclaration(name="add", description="Adds.", parameters=${SCHEMA})`],
  ])('a declaration for %s', async (envelope, code) => {
    const parameters = { type: 'object', properties: { a: { type: 'integer', default: null } } };
    expect(await read(`from mcp import types\nx = ${code}`)).toMatchObject([
      { envelope, fields: { name: 'add', description: 'Adds.', parameters }, unknown: [] },
    ]);
  });

  it.each([
    `def tool(fn): return fn\n@tool\n${ADD}`,
    `import pytest\n@pytest.mark.tool\n${ADD}`,
    `@mcp.tooltip("x")\n@server.list_tools()\n${ADD}`,
    `${ADD}toolbar.add_tool(add, name="add")`,
    'x = {"name": "job", "description": "A job.", "parameters": {"retries": 3}}',
    'x = {"type": "function", "function": {"name": "add", "arguments": "{}"}}',
    'x = {"name": tool.name, "description": tool.description, "input_schema": tool.inputSchema}',
  ])('not %j', async (code) => expect(await read(code)).toEqual([]));

  it.each([`@mcp.tool(name=choose())\n${ADD}`, `@mcp.tool(**options)\n${ADD}`])('without a name: %j', async (code) =>
    expect(await read(code)).toMatchObject([{ unknown: ['/name'] }]),
  );

  it('takes the prefix that a server is mounted under', async () => {
    const main =
      'from fastmcp import FastMCP\nfrom .jira import mcp\nmain = FastMCP()\nmain.mount(mcp, namespace="jira")';
    expect(await names({ 'app/jira.py': `${FASTMCP}@mcp.tool\n${ADD}`, 'app/main.py': main })).toEqual(['jira_add']);
  });

  it('reads annotations', async () => {
    const code = `${SDK}from mcp.types import ToolAnnotations\n@mcp.tool(annotations=ToolAnnotations(read_only_hint=True, title="A"))\n${ADD}`;
    expect((await one(code)).fields.annotations).toEqual({ readOnlyHint: true, title: 'A' });
  });
});

describe('types', () => {
  it.each([
    ['Optional[int]', nullable(INTEGER)],
    ['None | int | str', { anyOf: [INTEGER, STRING, { type: 'null' }] }],
    ['list[str] | None', nullable({ type: 'array', items: STRING })],
    ['"list[Later]"', { type: 'array', items: INTEGER }],
    ['set[int]', { type: 'array', items: INTEGER, uniqueItems: true }],
    ['tuple[int, ...]', { type: 'array', items: INTEGER }],
    ['tuple[int, str]', { type: 'array', prefixItems: [INTEGER, STRING], minItems: 2, maxItems: 2 }],
    ['dict[str, Any]', { type: 'object', additionalProperties: true }],
    ['Literal["a", "b"]', { type: 'string', enum: ['a', 'b'] }],
    ['Literal[-1]', { type: 'integer', const: -1 }],
    ['dt.datetime', { type: 'string', format: 'date-time' }],
    [
      'Annotated[int | None, Field(ge=1, description="N")]',
      { ...nullable({ ...INTEGER, minimum: 1 }), description: 'N' },
    ],
    ['list[Annotated[str, Field(max_length=2 * 4)]]', { type: 'array', items: { ...STRING, maxLength: 8 } }],
    ['Alias', { type: 'number' }],
  ])('%s', async (hint, schema) => {
    const tool = await signature(`a: ${hint}`, 'import datetime as dt\ntype Alias = float\nLater = int');
    expect([schemaOf(tool).properties.a, tool.unknown]).toEqual([schema, []]);
  });

  it('tells required from optional, and drops the context', async () => {
    const tool = await signature(
      'ctx: Context | None, a: int = Field(...), b: int = Field(1), c: list = Field(default_factory=list), d: int = Field(alias="D"), e: int = None',
    );
    expect(Object.keys(schemaOf(tool).properties)).toEqual(['a', 'b', 'c', 'D', 'e']);
    expect(schemaOf(tool)).toMatchObject({
      required: ['a', 'D'],
      properties: { b: { default: 1 }, e: { default: null } },
    });
  });

  it('reads models, enums, TypedDicts and dataclasses', async () => {
    const tool = await signature(
      'node: Node',
      `from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NotRequired, TypedDict
class Size(StrEnum):
    SMALL = auto()
class Tag(TypedDict):
    key: str
    value: NotRequired[str]
@dataclass
class Point:
    x: int = 0
class Base(BaseModel, extra="forbid"):
    size: Size = Size.SMALL
    _cache: int
class Node(Base):
    """A node."""
    tag: Tag
    at: Point
    next: Optional["Node"]`,
    );
    expect(tool.fields.parameters).toHaveProperty('$defs', {
      Size: { type: 'string', enum: ['small'] },
      Tag: { type: 'object', properties: { key: STRING, value: STRING }, required: ['key'] },
      Point: { type: 'object', properties: { x: { ...INTEGER, default: 0 } } },
      Node: {
        type: 'object',
        description: 'A node.',
        additionalProperties: false,
        properties: {
          size: { $ref: '#/$defs/Size', default: 'small' },
          tag: { $ref: '#/$defs/Tag' },
          at: { $ref: '#/$defs/Point' },
          next: nullable({ $ref: '#/$defs/Node' }),
        },
        required: ['tag', 'at', 'next'],
      },
    });
  });
});

describe('docstrings', () => {
  const ARGS = 'Args:\n    a: First.\n    b (int): Second.';
  const FUNCTION = `def f(a: int, b: Annotated[int, Field(description="Field.")] = 1):\n    """Adds.\n\n${ARGS.replaceAll(/^/gm, '    ')}\n    """`;
  const LANGCHAIN = `${IMPORTS}from langchain.tools import tool\n`;
  const WHOLE = `Adds.\n\n${ARGS}`;
  const said = (tool: ExtractedTool) => [
    tool.fields.description,
    ...Object.values(schemaOf(tool).properties).map((each) => (each as { description?: string }).description),
  ];

  it.each([
    ['the MCP SDK', `${SDK}@mcp.tool()`, [WHOLE, undefined, 'Field.']],
    ['FastMCP', `${FASTMCP}@mcp.tool`, ['Adds.', 'First.', 'Field.']],
    ['the Agents SDK', `${IMPORTS}from agents import function_tool\n@function_tool`, ['Adds.', 'First.', 'Second.']],
    ['LangChain', `${LANGCHAIN}@tool`, [WHOLE, undefined, 'Field.']],
    ['LangChain, if asked', `${LANGCHAIN}@tool(parse_docstring=True)`, ['Adds.', 'First.', 'Second.']],
  ])('as %s reads them', async (_, head, expected) =>
    expect(said(await one(`${head}\n${FUNCTION}`))).toEqual(expected),
  );

  it.each([
    ['uv.lock', '[[package]]\nname = "fastmcp"\nversion = "2.14.1"', undefined],
    ['pyproject.toml', 'dependencies = ["fastmcp>=2.11,<3"]', undefined],
    ['requirements.txt', 'fastmcp==3.10.0', 'First.'],
  ])('as the FastMCP of %s reads them', async (name, text, expected) => {
    expect(said(await one({ 'src/server.py': `${FASTMCP}@mcp.tool\n${FUNCTION}`, [name]: text }))[1]).toBe(expected);
  });

  it('leaves open what an unknown server makes of them', async () => {
    const tool = await one(`${IMPORTS}from elsewhere import mcp\n@mcp.tool()\n${FUNCTION}`);
    expect(tool.unknown).toEqual(['/parameters/properties/a/description']);
  });

  it.each([':param int a: First.', 'Parameters\n    ----------\n    a : int\n        First.'])(
    'reads %j',
    async (text) => {
      expect(said(await one(`${FASTMCP}@mcp.tool\ndef f(a: int):\n    """Adds.\n\n    ${text}\n    """`))).toEqual([
        'Adds.',
        'First.',
      ]);
    },
  );

  it('is strict for the Agents SDK', async () => {
    expect(await one('from agents import function_tool\n@function_tool\ndef f(a: int = 1): ...')).toMatchObject({
      envelope: 'openai-responses',
      fields: { strict: true, parameters: { required: ['a'], additionalProperties: false } },
    });
  });
});

describe('values', () => {
  const described = (expression: string, before = '') =>
    one(`${SDK}${before}\n@mcp.tool(description=${expression})\ndef f(): ...`);

  it.each([
    ['"a" \'b\' + NAME', 'abbike'],
    ['f"{NAME}s {{x}} {MAX}\\t"', 'bikes {x} 10\t'],
    ['"\\u00e9\\x41" r"\\n"', 'éA\\n'],
    ['"{} of {n}".format(NAME, n=MAX)', 'bike of 10'],
    ['"%s: %d%%" % (NAME, MAX)', 'bike: 10%'],
    ['dedent("""\\\n    a\n      b\n    """).strip()', 'a\n  b'],
    ['", ".join(key.upper() for key in TEXTS)', 'A, B'],
    ['TEXTS["b"]', 'two'],
    ['about("x")', 'About x.'],
  ])('%s', async (expression, text) => {
    const before =
      'from textwrap import dedent\nNAME, MAX = "bike", 10\nTEXTS = {"a": "one", "b": "two"}\ndef about(it): return f"About {it}."';
    expect((await described(expression, before)).fields.description).toBe(text);
  });

  it.each([
    ['a call', 'X = load()'],
    ['part of a string', 'X = f"In {zone()}"'],
    ['a branch', 'X = "a"\nif debug:\n    X = "b"'],
    ['a global', 'X = "a"\ndef g():\n    global X\n    X = "b"'],
    ['a changed dict', 'D = {"x": "a"}\nD["x"] = other\nX = D["x"]'],
    ['endless recursion', 'def g(): return g() + g()\nX = g()'],
    ['a huge string', `X = "ab"\n${'X = X + X\n'.repeat(40)}`],
  ])('does not guess at %s', async (_, before) => {
    const tool = await described('X', before);
    expect([tool.fields.description, tool.unknown]).toEqual([undefined, ['/description']]);
  });

  it('marks what it cannot read of a parameter', async () => {
    const tool = await signature(
      'a: Thing, b: int = LIMIT, c: Literal["x", OTHER] = "x"',
      'from lib import Thing, LIMIT, OTHER',
    );
    expect(schemaOf(tool)).toMatchObject({ properties: { a: {}, b: INTEGER }, required: ['a'] });
    expect(tool.unknown).toEqual(
      expect.arrayContaining(
        ['a/type', 'a/description', 'b/default', 'c/enum'].map((each) => `/parameters/properties/${each}`),
      ),
    );
  });

  it('follows imports, also in a circle', async () => {
    const tool = await one({
      'src/shop/tools/orders.py':
        'from mcp.types import Tool\nfrom .. import texts\nfrom shop.models import Order\nTool(name=texts.NAME, inputSchema=Order.model_json_schema())',
      'src/shop/__init__.py': '',
      'src/shop/texts.py': 'from .models import *\nNAME = "order"',
      'src/shop/models/__init__.py': 'from ..texts import *\nfrom .order import *',
      'src/shop/models/order.py': `${IMPORTS}class Order(BaseModel):\n    id: int`,
    });
    expect(tool.fields).toEqual({
      name: 'order',
      parameters: { type: 'object', properties: { id: INTEGER }, required: ['id'] },
    });
    expect(tool.origins.get('/parameters/properties/id')?.key?.source.path).toMatch(/order\.py$/);
  });
});

const SHOP = `${FASTMCP}
class Item(BaseModel):
    größe: Literal["s", "l"] = "s"

@mcp.tool(annotations={"readOnlyHint": True})
def find(query: str, item: Item, limit: int = Field(5, le=50, description="最多 🚲")):
    """Finds bikes.

    Args:
        query: What to
            look for.
    """

@mcp.tool
def order(id: int):
    return id

@mcp.tool
def refund(id: Annotated[int, Field(ge=1)]):
    """Refunds."""
`;

describe('damaged and foreign text', () => {
  it('reads the same with a BOM and CRLF', async () => {
    const fields = async (text: string) => (await read(text)).map((tool) => tool.fields);
    expect(await fields(`\uFEFF${SHOP.replaceAll('\n', '\r\n')}`)).toEqual(await fields(SHOP));
  });

  it('keeps the other tools wherever one is cut short', async () => {
    const [start, end] = [SHOP.indexOf('@mcp.tool('), SHOP.indexOf('\n@mcp.tool\n')];
    const lastTwo = (tools: ExtractedTool[]) =>
      tools.slice(-2).map(({ fields }) => [fields.name, fields.description, fields.parameters]);
    const intact = lastTwo(await read(SHOP));
    for (let cut = start; cut < end; cut++) {
      const tools = await read(`${SHOP.slice(0, cut)}\n${SHOP.slice(end)}`);
      expect(lastTwo(tools), SHOP.slice(start, cut)).toEqual(intact);
    }
  });

  it('keeps the other tools of a function that registers them', async () => {
    const tool = (head: string) => `    @mcp.tool()\n    def ${head}\n        """Does."""\n\n`;
    const text = `${SDK}def register():\n${['a(x: int):', 'b(x: Annotated[int, Field(description="', 'c(x: int):'].map(tool).join('')}`;
    const sound = (await read(text)).filter(({ unknown }) => unknown.length === 0);
    expect(sound.map(({ fields }) => fields.name)).toEqual(['a', 'c']);
  });

  it('never throws, and points into the text', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.nat(SHOP.length),
        fc.nat(30),
        fc.constantFrom('', '(', '"', '"""', '[', '\n', '@', '{', ':'),
        async (at, length, typed) => {
          const text = SHOP.slice(0, at) + typed + SHOP.slice(at + length);
          for (const { origins } of await extract(extractPythonTools, { 'server.py': text })) {
            for (const { value } of origins.values())
              expect(value.offset + value.length).toBeLessThanOrEqual(text.length);
          }
        },
      ),
    );
  });
});

describe('origins', () => {
  it.each([
    ['/name', undefined, 'find'],
    ['/annotations/readOnlyHint', '"readOnlyHint"', 'True'],
    ['/parameters/properties/query', 'query', 'query: str'],
    ['/parameters/properties/query/type', undefined, 'str'],
    ['/parameters/properties/query/description', undefined, 'What to\n            look for.'],
    ['/parameters/properties/limit/maximum', 'le', '50'],
    ['/parameters/properties/limit/default', undefined, '5'],
    ['/parameters/properties/item/properties/größe', 'größe', 'größe: Literal["s", "l"] = "s"'],
    ['/parameters/properties/item/properties/größe/enum/1', undefined, '"l"'],
  ])('places %s', async (pointer, key, value) => {
    const origin = (await one(SHOP)).origins.get(pointer);
    expect([textAt(origin?.key), textAt(origin?.value)]).toEqual([key, value]);
  });

  it('sets any description so that it reads back', async () => {
    const words = fc.string({ unit: fc.constantFrom('a', '"', "'", '\\', '{', 'é', 'n', 'a b', 'a\nb'), minLength: 1 });
    const { origins } = await one(SHOP);
    await fc.assert(
      fc.asyncProperty(words, async (text) => {
        const edits = ['/description', '/parameters/properties/limit/description'].flatMap((at) =>
          origins.get(at)!.set!(text)!,
        );
        expect((await one(applyTextEdits(SHOP, edits))).fields).toMatchObject({
          description: text,
          parameters: { properties: { limit: { description: text }, query: { description: 'What to\nlook for.' } } },
        });
      }),
    );
  });

  const A = '/parameters/properties/a';

  it.each([
    [A, `${SDK}@mcp.tool()\ndef f(a: int = Field(1)): ...`, 'Field(1, description="New.")'],
    [A, `${SDK}@mcp.tool()\ndef f(a: Annotated[int, 1]): ...`, 'Annotated[int, 1, Field(description="New.")]'],
    [
      A,
      'import os  # why\n\n@mcp.tool()\ndef f(a: int | None = None): ...',
      '# why\nfrom typing import Annotated\nfrom pydantic import Field\n\n@mcp.tool()\ndef f(a: Annotated[int | None, Field(description="New.")] = None)',
    ],
    [
      A,
      'x = {"name": "f", "inputSchema": {"properties": {"a": {"type": "string"}}}}',
      '"string", "description": "New."}',
    ],
    ['', `${SDK}@mcp.tool()\ndef f():\n    return 1`, 'def f():\n    """New."""\n    return 1'],
    ['', 'Tool(\n  name="f",\n  inputSchema={"type": "object"},\n)', '},\n  description="New.",\n)'],
  ])('adds a description at %j of %j', async (pointer, text, expected) => {
    const edited = applyTextEdits(text, (await one(text)).origins.get(pointer)!.add!('description', 'New.')!);
    expect(edited).toContain(expected);
    expect(textAt((await one(edited)).origins.get(`${pointer}/description`)?.value)).toContain('New.');
  });

  it('offers no edit that is unsafe', async () => {
    const { origins } = await one(
      'from forms import Field\nN = 1\n@mcp.tool(description=f"{N}")\ndef f(a: int = N): ...',
    );
    for (const pointer of ['/description', '/name', `${A}/default`]) expect(origins.get(pointer)!.set).toBeUndefined();
    expect(origins.get(A)!.add).toBeUndefined();
  });
});

it.each(['import functools\n@functools.wraps(f)\ndef g(parameters=None): ...', 'x = {"parameters": []}'])(
  'needs no parser for %j',
  (text) => expect(mayDefinePythonTools(text)).toBe(false),
);

it('takes a docstring that is assigned later for unknown', async () => {
  expect((await one(`${SDK}def four(): ...\nfour.__doc__ = "Set later."\nmcp.add_tool(four)\n`)).unknown).toContain(
    '/description',
  );
});
