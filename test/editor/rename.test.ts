import { afterAll, beforeAll, expect, it } from 'vitest';
import { Editor, expectText, photographFailures } from './support/editor';

const SOURCE = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.registerTool(
  'opening-hours',
  { description: 'Say when the shop is open today.' },
  async () => ({ content: [] }),
);
`;
const CASES = `version: 1
cases:
  - id: open
    user: Are you open?
    expect: [{ tool: opening-hours }]
`;

let editor: Editor;
const lines = () => editor.page.locator('.editor-instance .view-lines');

async function rename(line: number, column: number, name: string) {
  await editor.goToLine(line, column);
  await editor.page.keyboard.press('F2');
  await editor.page.locator('.rename-box input').fill(name);
  await editor.page.keyboard.press('Enter');
}

beforeAll(async () => {
  editor = await Editor.open({ 'shop.ts': SOURCE, 'shop.cases.yaml': CASES });
});
photographFailures(() => editor);
afterAll(() => editor?.close());

it('renames a tool in TypeScript, and its cases with it', async () => {
  await editor.openFile('shop.ts');
  await editor.lens('Probe this tool').waitFor();
  await rename(5, 8, 'opening_hours');
  await expectText(lines()).toContain("'opening_hours'");
  await editor.openFile('shop.cases.yaml');
  await expectText(lines()).toContain('tool: opening_hours');
  await editor.screenshot('renamed in code');
});

it("leaves an identifier to TypeScript's own rename", async () => {
  await editor.openFile('shop.ts');
  await editor.goToLine(3, 9);
  // Its hover shows that TypeScript's server is up.
  await expect
    .poll(
      async () => {
        await editor.command('Show or Focus Hover');
        return editor.page.locator('.monaco-hover', { hasText: 'const server' }).count();
      },
      { timeout: 90_000, interval: 1000 },
    )
    .toBeGreaterThan(0);
  await editor.page.keyboard.press('Escape');
  await rename(3, 9, 'shop');
  await expectText(lines()).toContain('shop.registerTool');
});
