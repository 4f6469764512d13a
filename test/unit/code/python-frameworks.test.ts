import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mayDefinePythonTools } from '../../../server/src/tools/readers/python/candidate';
import { extractPythonTools } from '../../../server/src/tools/readers/python/extract';
import { extract } from '../../support/code';

/** Whatever has tools must also pass the cheap test. */
async function read(source: string | Record<string, string>) {
  const files = typeof source === 'string' ? { 'agent.py': source } : source;
  const tools = await extract(extractPythonTools, files);
  if (tools.length > 0) expect(mayDefinePythonTools(Object.values(files)[0])).toBe(true);
  return tools;
}

const fieldsOf = async (source: Parameters<typeof read>[0]) => (await read(source)).map(({ fields }) => fields);
const names = async (source: Parameters<typeof read>[0]) => (await fieldsOf(source)).map(({ name }) => name);
const [STRING, INTEGER] = [{ type: 'string' }, { type: 'integer' }];
const STYLES = join(import.meta.dirname, '../../fixtures/styles');

it.each(readdirSync(STYLES).filter((name) => name.startsWith('py-')))('reads the project %s', async (project) => {
  const textOf = (name: string) => readFileSync(join(STYLES, project, name), 'utf8');
  const paths = readdirSync(join(STYLES, project)).filter((name) => name.endsWith('.py'));
  const tools = [];
  for (const first of paths)
    tools.push(...(await fieldsOf(Object.fromEntries([first, ...paths].map((name) => [name, textOf(name)])))));
  expect({ tools: tools.map(({ parameters, ...rest }) => ({ ...rest, inputSchema: parameters })) }).toEqual(
    JSON.parse(textOf('expected.json')),
  );
});

const ADD = 'def add(a: int):\n    """Adds."""\n';
const MODEL = 'from pydantic import BaseModel, Field\nclass Input(BaseModel):\n    a: int\n';
const SCHEMA = '{"type": "object", "properties": {"a": {"type": "integer"}}, "required": ["a"]}';
const MCP = 'from mcp.server.fastmcp import FastMCP\nmcp = FastMCP()\n';
const ADK = 'from google.adk import Agent\nfrom google.adk.tools import AgentTool, FunctionTool, google_search\n';
const METHOD = '    def add(self, a: int):\n        """Adds."""\n';
const REGISTER = 'def register(server, fn):\n    server.add_tool(fn)\n';

describe('one tool, however it is written', () => {
  it.each<[string, Parameters<typeof read>[0]]>([
    ['among other kinds', `${ADK}${ADD}Agent(tools=[google_search, add, AgentTool(agent=other), lambda: 1])`],
    ['in two lists', `${ADK}${ADD}Agent(tools=[add])\nAgent(tools=[add])`],
    ['wrapped and listed', `${ADK}${ADD}t = FunctionTool(func=add)\nAgent(tools=[t])`],
    ['picked by a condition', `${ADK}${ADD}Agent(tools=base + ([add] if wanted else []))`],
    ['appended', `${ADD}tools = []\nif wanted:\n    tools.append(add)`],
    ['a bound method', `class Sums:\n${METHOD}Agent(tools=[Sums().add])`],
    ['an imported list', { 'graph.py': 'from sums import ALL\nmodel.bind_tools(ALL)', 'sums.py': `${ADD}ALL = [add]` }],
    ['by position', `from langgraph.prebuilt import create_react_agent\n${ADD}create_react_agent(model, [add])`],
    ['decorated and listed', `from langchain.tools import tool\n@tool\n${ADD}ToolNode([add])`],
    [
      'a model',
      'from pydantic import BaseModel\nclass add(BaseModel):\n    """Adds."""\n    a: int\nllm.bind_tools([add])',
    ],
    ['pydantic-ai', `from pydantic_ai import Agent, Tool\n${ADD}Agent(tools=[Tool(add, takes_ctx=False)])`],
    [
      'a toolkit',
      `from agno.tools import Toolkit\nclass Sums(Toolkit):\n    def __init__(self):\n        super().__init__(tools=[self.add])\n${METHOD}`,
    ],
    [
      'a tool spec',
      `from llama_index.core.tools.tool_spec.base import BaseToolSpec\nclass Sums(BaseToolSpec):\n    spec_functions = ["add"]\n${METHOD}`,
    ],
    [
      'StructuredTool',
      `from langchain_core.tools import StructuredTool\n${MODEL}StructuredTool(name="add", description="Adds.", args_schema=Input, func=f)`,
    ],
    [
      'FunctionTool',
      `from agents import FunctionTool\nFunctionTool(name="add", description="Adds.", params_json_schema=${SCHEMA})`,
    ],
    ['a dict of types', 'from claude_agent_sdk import tool\n@tool("add", "Adds.", {"a": int})\nasync def f(args): ...'],
    ['a helper', `${MCP}${REGISTER}${ADD}register(mcp, add)`],
    ['an imported helper', { 'a.py': `${MCP}from b import register\n${ADD}register(mcp, add)`, 'b.py': REGISTER }],
    [
      'a helper of a helper',
      `${MCP}${REGISTER}def register_all(s, *fns):\n    for fn in fns:\n        register(s, fn)\n${ADD}register_all(mcp, add)`,
    ],
    [
      'a factory',
      `${MCP}def make(name):\n    @mcp.tool(name=name)\n    def f(a: int):\n        """Adds."""\nmake("add")`,
    ],
    [
      'a helper that declares',
      `def spec(n, d, s):\n    return {"type": "function", "function": {"name": n, "description": d, "parameters": s}}\nspec("add", "Adds.", ${SCHEMA})`,
    ],
    [
      'a decorator with a registry',
      `ALL = {}\ndef tool(fn):\n    ALL[fn.__name__] = fn\n    return fn\n@tool\n${ADD}Agent(tools=[add])`,
    ],
    [
      'a decorator with options',
      'def my_tool(description, name=None):\n    def keep(fn):\n        ALL.append(fn)\n    return keep\n@my_tool("Adds.", "add")\ndef f(a: int): ...',
    ],
    [
      'attributes',
      `${MODEL}class Base:\n    name: str\nclass Sum(Base):\n    name = "add"\n    description = "Adds."\n    parameters = ${SCHEMA}\nclass SumTool(Sum):\n    def run(self): ...`,
    ],
    [
      'fields',
      `from crewai.tools import BaseTool\n${MODEL}class A(BaseTool):\n    name: str = Field(default="Add")\n    description: str = Field("Adds.")\n    args_schema: type = Input\n    def _run(self, **given): ...`,
    ],
    [
      'properties and methods',
      `class Tool(ABC):\n    @property\n    @abstractmethod\n    def name(self): ...\nclass A(Tool):\n    @property\n    def name(self): return "add"\n    def get_description(self): return "Adds."\n    def get_input_schema(self): return ${SCHEMA}`,
    ],
    [
      'a name given to the base',
      `class ToolHandler:\n    def __init__(self, n):\n        self.name = n\nclass A(ToolHandler):\n    def __init__(self):\n        super().__init__("add")\n    def spec(self):\n        return Tool(name=self.name, description="Adds.", inputSchema=${SCHEMA})`,
    ],
    [
      'a declaration in the base',
      {
        'a.py': `from b import BaseTool\nclass A(BaseTool):\n    key = "add"\n    text = "Adds."\n    def shape(self): return ${SCHEMA}`,
        'b.py':
          'class BaseTool:\n    def spec(self):\n        return Tool(name=self.key, description=self.text, inputSchema=self.shape())',
      },
    ],
    [
      'a name worked out from the class, in a package that imports in a circle',
      {
        'kit/sums.py': 'from kit import Tool\nclass AddTool(Tool):\n    def apply(self, a: int):\n        """Adds."""',
        'kit/__init__.py': 'from .base import *\nfrom .sums import *',
        'kit/base.py':
          'import mcp\nclass Tool:\n    def get_name(self):\n        n = type(self).__name__\n        if n.endswith("Tool"):\n            n = n[:-4]\n        return "".join("_" + c.lower() if c.isupper() else c for c in n).lstrip("_")',
      },
    ],
  ])('%s', async (_, source) => {
    const tools = await fieldsOf(source);
    expect(tools).toMatchObject([{ name: 'add', description: 'Adds.', parameters: { required: ['a'] } }]);
    expect(tools[0].parameters).toHaveProperty('properties', { a: INTEGER });
  });
});

describe('what is no tool, or not known', () => {
  const CREW = 'from crewai.tools import BaseTool\n';

  it.each([
    `${ADK}Agent(name="a", description="An agent.", tools=[AgentTool(agent=b)], sub_agents=[c])`,
    `${MCP}@mcp.prompt()\n${ADD}@mcp.resource("x://y")\n${ADD}`,
    `${MCP}${REGISTER}`,
    `${CREW}class Shared(BaseTool):\n    def fetch(self): ...`,
    `${CREW}class A(BaseTool):\n    name: str = "a"\n    @abstractmethod\n    def _run(self): ...`,
    'class Tool:\n    name = ""\nclass Brush(Tool):\n    name = "brush"\n    description = "Paints."\n    def apply(self, x: int): ...',
    'class ToolCallAgent: ...\nclass A(ToolCallAgent):\n    name = "agent"\n    description = "Plans."\n    def run(self): ...',
    `def timed_tool(fn):\n    def wrapper(*a):\n        return fn(*a)\n    return wrapper\n@timed_tool\n${ADD}`,
    `${ADD}async_tools.append((add, "plus"))`,
    `${ADD}atexit.register(add)\nfigure(tools=["pan", HoverTool()])`,
  ])('%j', async (code) => expect(await read(code)).toEqual([]));

  it.each([
    `${CREW}class A(BaseTool):\n    def __init__(self, spec):\n        super().__init__(name=spec.name)\n    def _run(self): ...`,
    `${MCP}${REGISTER}register(mcp, load())`,
    `${MCP}${ADD}add.__name__ = choose()\nmcp.add_tool(add)`,
  ])('has no name: %j', async (code) => expect(await read(code)).toMatchObject([{ unknown: ['/name'] }]));

  it.each([
    ['pdf=None', 'if pdf is not None', 'Any file.'],
    ['pdf="a"', 'if pdf', 'One file.'],
    ['pdf', 'if pdf', undefined],
  ])('reads a class as its defaults leave it: %s', async (parameter, condition, description) => {
    const code = `${CREW}class A(BaseTool):\n    name: str = "a"\n    description: str = "Any file."\n    def __init__(self, ${parameter}):\n        ${condition}:\n            self.description = "One file."\n    def _run(self): ...`;
    const [{ fields, unknown }] = await read(code);
    expect([fields.description, unknown]).toEqual([description, description ? [] : ['/description']]);
  });

  it('takes no parameters from a handler that is given them all in one', async () => {
    const code =
      'import mcp\nclass Tool: ...\nclass A(Tool):\n    name = "a"\n    description = "Does."\n    def run(self, arguments: dict): ...';
    expect(await read(code)).toMatchObject([{ unknown: ['/parameters'] }]);
  });

  it('runs no pattern that could take for ever', async () => {
    const code = `import re\n${MCP}@mcp.tool(name=re.sub(r"(a+)+b", "", "${'a'.repeat(60)}"))\n${ADD}`;
    expect(await names(code)).toEqual([undefined]);
  });

  it('never throws on half-typed code', async () => {
    const text =
      readFileSync(join(STYLES, 'py-own-class-with-apply/server.py'), 'utf8') +
      `${ADK}${ADD}${REGISTER}register(mcp, add)\nAgent(tools=[add])`;
    await fc.assert(
      fc.asyncProperty(fc.nat(text.length), fc.nat(20), async (at, length) => {
        const cut = text.slice(0, at) + text.slice(at + length);
        for (const { whole } of await extract(extractPythonTools, { 'a.py': cut }))
          expect(whole.offset + whole.length).toBeLessThanOrEqual(cut.length);
      }),
    );
  });
});

// The values are those of google-adk 2.17, langchain-core 1.9, pydantic-ai 2.85, autogen-core 0.7, llama-index-core 0.14,
// crewai 1.15, smolagents 1.26 and agno 3.1, without the titles, and the words that a framework adds of its own.
describe('what each framework sends', () => {
  const ARGS = 'Args:\n    a: First.\n    b: Second.\n    c: Third.\n    d: Fourth.';
  const F = `def f(a: str, b: Annotated[int, Field(description="Field.")] = 1, c: Annotated[str, "Text."] = "x", d: Optional[int] = None):\n    """Adds.\n\n${ARGS.replaceAll(/^/gm, '    ')}\n    """\n`;
  const IMPORTS = 'from typing import Annotated, Optional\nfrom pydantic import Field\n';
  const WHOLE = `Adds.\n\n${ARGS}`;
  const TYPES = [
    STRING,
    { ...INTEGER, default: 1 },
    { ...STRING, default: 'x' },
    { anyOf: [INTEGER, { type: 'null' }], default: null },
  ];
  const NONE = undefined;
  const propertiesOf = (types: object[], words: (string | undefined)[]) =>
    Object.fromEntries(types.map((type, index) => ['abcd'[index], { ...type, description: words[index] }]));

  it.each([
    ['Google ADK', `${ADK}${F}Agent(tools=[f])`, WHOLE, [NONE, 'Field.']],
    ['bind_tools', `${F}model.bind_tools([f])`, 'Adds.', ['First.', 'Second.', 'Third.', 'Fourth.']],
    [
      'a LangChain agent',
      `from langchain.agents import create_agent\n${F}create_agent(m, tools=[f])`,
      WHOLE,
      [NONE, 'Field.', 'Text.'],
    ],
    [
      'pydantic-ai',
      `from pydantic_ai import Agent\n${F}Agent(tools=[f])`,
      'Adds.',
      ['First.', 'Field.', 'Third.', 'Fourth.'],
      false,
    ],
    [
      'AutoGen',
      `from autogen_core.tools import FunctionTool\n${F}FunctionTool(f, "Given.")`,
      'Given.',
      [NONE, 'Field.', 'Text.'],
      false,
    ],
    [
      'LlamaIndex',
      `from llama_index.core.tools import FunctionTool\n${F}FunctionTool.from_defaults(fn=f)`,
      WHOLE,
      [NONE, 'Field.', 'Text.'],
    ],
    ['CrewAI', `from crewai.tools import tool\n@tool("F")\n${F}`, WHOLE, [NONE, 'Field.']],
  ])('%s', async (_, code, description, words, additionalProperties?: boolean) => {
    const parameters = {
      type: 'object',
      properties: propertiesOf(TYPES, words),
      required: ['a'],
      additionalProperties,
    };
    expect(await fieldsOf(IMPORTS + code)).toEqual([{ name: 'f', description, parameters }]);
  });

  it.each([
    ['smolagents', { nullable: true }],
    ['agno.tools', {}],
  ])('%s, which sends no defaults', async (module, mark) => {
    const types = [STRING, ...[INTEGER, STRING, INTEGER].map((type) => ({ ...type, ...mark }))];
    const [{ parameters }] = await fieldsOf(`${IMPORTS}from ${module} import tool\n@tool\n${F}`);
    expect(parameters).toEqual({
      type: 'object',
      properties: propertiesOf(types, ['First.', 'Second.', 'Third.', 'Fourth.']),
      required: ['a'],
    });
  });

  it('the inputs of a smolagents class', async () => {
    const inputs =
      '{"a": {"type": "any", "description": "A."}, "b": {"type": "integer", "description": "B.", "nullable": True}}';
    const code = `from smolagents import Tool\nclass T(Tool):\n    name = "t"\n    description = "D."\n    inputs = ${inputs}\n    def forward(self, a, b=1): ...`;
    const properties = propertiesOf([STRING, { ...INTEGER, nullable: true }], ['A.', 'B.']);
    expect(await fieldsOf(code)).toEqual([
      { name: 't', description: 'D.', parameters: { type: 'object', properties, required: ['a'] } },
    ]);
  });

  it.each([
    ['from langchain_core.tools import Tool\nTool(name="n", func=f, description="D.")', '__arg1'],
    ['from langchain_core.tools import create_retriever_tool\ncreate_retriever_tool(r, "n", "D.")', 'query'],
    [
      'from llama_index.core.tools import QueryEngineTool, ToolMetadata\nQueryEngineTool(e, metadata=ToolMetadata(name="n", description="D."))',
      'input',
    ],
  ])('one text for %j', async (code, key) =>
    expect(await fieldsOf(code)).toEqual([
      { name: 'n', description: 'D.', parameters: { type: 'object', properties: { [key]: STRING }, required: [key] } },
    ]),
  );

  it("leaves out ADK's context, even without a type", async () => {
    const [{ parameters }] = await fieldsOf(`${ADK}def f(a: int, tool_context): ...\nAgent(tools=[f])`);
    expect(parameters).toHaveProperty('properties', { a: INTEGER });
  });

  it.each([
    ["Search a PDF's content", 'search_a_pdfs_content'],
    ['3D MongoDBSearch', '_3d_mongo_db_search'],
    ['word '.repeat(14), 'word_word_word_word_word_word_word_word_word_word_word_4f4b7e3a'],
  ])("CrewAI's name for %j", async (name, sent) =>
    expect(await names(`from crewai.tools import tool\n@tool("${name}")\n${ADD}`)).toEqual([sent]),
  );
});

it('lists `**kwargs` as the MCP SDK does, unless a decorator may hide it', async () => {
  const server = (more: string) =>
    `from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("x")\n@mcp.tool()\n${more}def f(n: int = 2, *args, **opts: int): ...`;
  expect((await fieldsOf(server('')))[0].parameters).toMatchObject({
    properties: { args: STRING, opts: INTEGER },
    required: ['args', 'opts'],
  });
  expect((await fieldsOf(server('@inject\n')))[0].parameters).not.toHaveProperty('properties.opts');
});
