import { describe, expect, test } from 'vitest';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { digestOfAmbiguous } from '../../../server/src/eval/cases/ambiguity';
import { withAdditions } from '../../../server/src/eval/cases/write';
import { placedAmbiguities } from '../../../server/src/eval/jobs/save-drafts';
import { openSubject } from '../../../server/src/eval/jobs/subject';
import { afterEdit, at, serviceOn } from './in-memory';

const properties = { time: { type: 'number', description: 'How long.' }, label: { type: 'string' } };
const SOURCES = {
  'tools.json': JSON.stringify(
    [
      { name: 'wait', description: 'Wait a while.', inputSchema: { type: 'object', properties } },
      { name: 'pause', description: 'Pause for a bit.', inputSchema: { type: 'object' } },
    ],
    null,
    2,
  ),
  'tools.ts': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
const server = new McpServer({ name: 'a', version: '1' });
server.registerTool('wait', {
  description: 'Wait a while.',
  inputSchema: {
    time: z.number()
      .describe('How long.'),
    label: z.string(),
  },
}, async () => ({}));
server.registerTool('pause', {
  description: 'Pause for a bit.',
}, async () => ({}));
`,
  'tools.py': `from typing import Annotated
from mcp.server.fastmcp import FastMCP
from pydantic import Field
mcp = FastMCP("a")

@mcp.tool()
def wait(
    time: Annotated[float,
        Field(description="How long.")],
    label: str,
):
    """Wait a while."""

@mcp.tool()
def pause():
    """Pause for a bit."""
`,
};
const CASES = 'tools.cases.yaml';
const ABOUT = [
  { tool: 'wait', parameter: '/time' },
  { tool: 'wait', parameter: '/label' },
  { tool: 'wait', sibling: 'pause' },
];

describe.each(Object.entries(SOURCES))('an ambiguity in %s', (name, text) => {
  const lineOf = (words) => text.split('\n').findIndex((line) => line.includes(words));

  async function opened() {
    const { service, type } = serviceOn({ [name]: text, [CASES]: '' });
    const file = await service.workspace.toolFile(at(name));
    const subject = openSubject(
      { name: 'tools', files: [file], tools: file.tools },
      service.workspace.projectOf(file.source.path),
    );
    const ambiguities = ABOUT.map((about) => ({
      ...about,
      request: 'Wait 5 minutes.',
      readings: ['5', '300'] as [string, string],
      by: 'some:model',
      digest: digestOfAmbiguous(about, subject.tools),
    }));
    const cases = withAdditions(new SourceFile(CASES, ''), { cases: [], paraphrases: {}, ambiguities }).text;
    type(name, text);
    type(CASES, cases);
    const marks = async () => (await service.diagnostics(at(name))).filter(({ code }) => code === 'ambiguous');
    return { service, type, cases, marks, printed: placedAmbiguities(subject, ambiguities) };
  }

  test('stands on the words to edit, until they are edited', async () => {
    const { type, marks, printed } = await opened();
    const found = await marks();
    expect(found.map(({ range }) => range.start.line)).toEqual(
      ['How long', 'label', 'Wait a', 'Pause for'].map(lineOf),
    );
    expect(found[0]).toMatchObject({
      message:
        '`time` of `wait` can be read in two ways (model-judged by some:model).\nRequest: Wait 5 minutes.\nOne reading: 5\nThe other: 300',
      relatedInformation: [{ location: { uri: at(CASES) } }],
    });
    expect(printed[0]).toContain(`${name}:${lineOf('How long') + 1}: ${found[0].message}`);

    type(name, text.replace('Pause for a bit', 'Pause the music'));
    expect(await marks()).toHaveLength(2);
    type(name, text.replace('How long', 'In seconds'));
    expect(await marks()).toEqual([]);
  });

  test('is dismissed by a quick fix', async () => {
    const { service, type, cases, marks } = await opened();
    let left = cases;
    for (const count of [3, 2, 0]) {
      const [{ range }] = await marks();
      const actions = await service.codeActions(at(name), range, { diagnostics: [] });
      left = afterEdit(actions.find(({ title }) => title.startsWith('Dismiss'))?.edit, CASES, left);
      type(CASES, left);
      expect(await marks()).toHaveLength(count);
    }
    expect(left).toBe(cases.slice(0, cases.indexOf('ambiguities:')));
  });
});
