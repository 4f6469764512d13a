import { expect, test } from 'vitest';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { firstDefinition } from '../../../server/src/tools/placing/signs';

const signIn = (extension: string, text: string) =>
  firstDefinition(new SourceFile(`/a.${extension}`, `import mcp\n${text}\n`))?.value;

test.each([
  ['go', 'var t = &mcp.Tool{Name: "tide", Description: "Find the next tide."}', 'Tool'],
  ['go', 'mcp.NewTool("tide", mcp.WithDescription("Find the next tide."))', 'NewTool'],
  ['go', 'openai.FunctionDefinition{\n\tName: "tide",\n\tDescription: "Find the next tide.",\n}', 'FunctionDefinition'],
  ['cs', '  [McpServerTool]\n  string Tide() => "";', 'McpServerTool'],
  ['cs', '  [Description("Tide."), KernelFunction("tide")]', 'KernelFunction'],
  ['java', '  @Tool(description = "Tide.")', 'Tool'],
  ['java', 'var t = Tool.builder()\n  .name("tide")\n  .description("Find the next tide.");', 'Tool'],
  ['kt', 'server.addTool(name = "tide", description = "Find the next tide.")', 'addTool'],
  ['rs', '  #[rmcp::tool(description = "Tide.")]', 'tool'],
  ['rs', 'Tool::new("tide", "Find the next tide.", schema)', 'Tool'],
  ['py', 'class Tide(PortTool):\n    description = "Find the next tide."', 'PortTool'],
  ['ts', "port.ownTool('tide', { description: 'Find the next tide.' });", 'ownTool'],
])('%s seems to define a tool: %s', (extension, text, word) => expect(signIn(extension, text)).toBe(word));

test.each([
  [
    'go',
    'list, _ := session.ListTools(ctx, nil)\nfor _, tool := range list.Tools { log.Print("found one more tool") }',
  ],
  ['go', 'all = append(all, openai.FunctionDefinition{Name: t.Name, Description: t.Description})'],
  ['go', '// mcp.NewTool("tide", mcp.WithDescription("Find the next tide."))'],
  ['go', 'const help = `\n@Tool(description = "Find the next tide.")`'],
  ['cs', 'await client.CallToolAsync("tide", "the next high tide");'],
  ['java', 'client.callTool("tide", "the next high tide");'],
  ['py', 'agent = Agent(tools=[SearchTool()], description="Searches the web for you.")'],
  ['ts', "function blank(spec: ToolSpec): Json {\n  return { description: 'What to put here.' };\n}"],
  ['ts', "checkTool(spec, { description: 'Is it well described?' });"],
])('%s does not: %s', (extension, text) => expect(signIn(extension, text)).toBeUndefined());

test('a tool that is not for models is no sign', () => {
  const text = 'var saw = Tool{Name: "saw", Description: "Cuts wood along the grain."}';
  expect(firstDefinition(new SourceFile('/shed.go', text))).toBeUndefined();
});
