import { describe, expect, it } from 'vitest';
import { toolNamed } from '../../../server/src/improve/job';
import { sourceChanges } from '../../../server/src/improve/write';
import { applyTextEdits, type Edit } from '../../../server/src/syntax/edit';
import { readFromDisk } from '../../../server/src/syntax/source';
import { makeProject } from '../../support/project';
import { subjectIn } from './setting';

const DAY = ['parameters', 'properties', 'day'];
const WORDING: Edit[] = [
  { set: ['description'], value: 'Book a "slot": today\'s too.' },
  { set: [...DAY, 'description'], value: 'As YYYY-MM-DD.' },
];

async function edited(name: string, text: string, edits = WORDING) {
  const subject = await subjectIn(makeProject({ [name]: text }).root, name);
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
