import { describe, expect, it } from 'vitest';
import { toolNamed } from '../../../server/src/eval/improve/task';
import { sourceChanges } from '../../../server/src/eval/improve/write';
import { applyTextEdits, type Edit } from '../../../server/src/base/syntax/edit';
import { readFromDisk } from '../../../server/src/base/syntax/source';
import { makeProject } from '../../support/project';
import { subjectIn } from './setting';

const DAY = ['parameters', 'properties', 'day'];
const WORDING: Edit[] = [
  { set: ['description'], value: 'Book a "slot": today\'s too.' },
  { set: [...DAY, 'description'], value: 'As YYYY-MM-DD.' },
];

async function edited(name: string, text: string, edits = WORDING, others = {}) {
  const subject = await subjectIn(makeProject({ [name]: text, ...others }).root, name);
  const changes = sourceChanges({ subject, ...toolNamed(subject, 'book'), read: readFromDisk }, edits);
  return typeof changes === 'string' ? changes : changes.map(([{ text }, each]) => applyTextEdits(text, each)).join();
}

const typescript = (
  description: string,
  day: string,
) => `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
const server = new McpServer({ name: 'shop', version: '1' });
const ABOUT = 'Book.';
server.registerTool('book', { description: ${description}, inputSchema: { day: ${day} } }, run);
server.registerTool('cancel', { description: ABOUT, inputSchema: {} }, run);
`;

const python = (description: string, day: string) => `from langchain_core.tools import tool

@tool(parse_docstring=True)
def book(day: str):
    """${description}

    Args:
        day: ${day}
    """
`;

describe('writing an edit', () => {
  it('keeps the comments and line breaks of JSON', async () => {
    const json = (description: string, day: string) =>
      `[{\r\n  // ours\r\n  "name": "book", "description": ${description},\r\n  "input_schema": {"type": "object", "properties": {"day": {"type": "string"${day}}}}\r\n}]`;
    expect(await edited('tools.json', json('"Book."', ''))).toBe(
      json('"Book a \\"slot\\": today\'s too."', ', "description": "As YYYY-MM-DD."'),
    );
  });

  it('writes YAML', async () => {
    const yaml = `- name: book\n  description: Book. # ours\n  inputSchema:\n    type: object\n    properties:\n      day:\n        type: string\n`;
    const text = await edited('tools.yaml', yaml, [...WORDING, { set: [...DAY, 'format'], value: 'date' }]);
    expect(text).toMatch(/description: .*slot.* # ours\n/);
    expect(text).toMatch(/type: string\n {8}description: "?As YYYY-MM-DD."?\n {8}format: "?date"?\n$/);
  });

  it('writes TypeScript', async () => {
    expect(await edited('tools.ts', typescript("'Book.'", 'z.string()'))).toBe(
      typescript(`'Book a "slot": today\\'s too.'`, "z.string().describe('As YYYY-MM-DD.')"),
    );
  });

  it('writes two edits into one Python docstring', async () => {
    expect(await edited('tools.py', python('Book.', 'The day.'))).toBe(
      python('Book a "slot": today\'s too.', 'As YYYY-MM-DD.'),
    );
  });

  it('says what code has no safe place for', async () => {
    expect(
      await edited('tools.ts', typescript("'Book.'", 'z.string()'), [{ set: [...DAY, 'format'], value: 'date' }]),
    ).toBe('The `format` of `day` cannot be set safely in this source. Make the edit by hand.');
  });

  it('leaves text alone that another tool shares', async () => {
    expect(await edited('tools.ts', typescript('ABOUT', 'z.string()'))).toContain('would also change `cancel`');
  });
});

describe('a constant', () => {
  const inTypeScript = (lines: string, description = 'TEXT') => `${lines}\n${typescript(description, 'z.string()')}`;
  const inPython = (lines: string) =>
    `from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("s")\n${lines}\n@mcp.tool(description=TEXT)\ndef book(day: str):\n    pass\n`;
  const others = { 'texts.ts': "export const TEXT = 'Book.';\n" };

  it.each([
    ['tools.ts', inTypeScript("export const TEXT = 'Book.';"), 'is exported'],
    ['tools.ts', inTypeScript("import { TEXT } from './texts';"), 'is imported from another file'],
    ['tools.ts', inTypeScript("const TEXT = 'Book.' as const;\nlog({ TEXT });"), 'other code uses'],
    ['tools.ts', inTypeScript("export const TEXT = { description: 'Book.' };", 'TEXT.description'), 'is exported'],
    ['tools.py', inPython('TEXT = "Book."\nprint(TEXT)'), 'other code uses'],
  ])('is left alone if other code may use it (%#)', async (name, text, why) => {
    expect(await edited(name, text, WORDING.slice(0, 1), others)).toContain(`would rewrite \`TEXT\`, which ${why}`);
  });

  it.each([
    ['tools.ts', inTypeScript("const TEXT = 'Book.';")],
    ['tools.py', inPython('TEXT = "Book."')],
    [
      'tools.ts',
      `export const BOOK = { name: 'book', description: 'Book.', input_schema: { type: 'object' } };\nexport const tools = [BOOK];\n`,
    ],
  ])("is rewritten if it is the tool's own (%#)", async (name, text) => {
    expect(await edited(name, text, [{ set: ['description'], value: 'New.' }])).toBe(text.replace('Book.', 'New.'));
  });
});
