import { afterAll, beforeAll, expect, it } from 'vitest';
import { refundFiles } from '../support/shop';
import { Editor, expectText, photographFailures } from './support/editor';

const refunded = {
  id: 'refunded',
  messages: [
    { role: 'user', content: 'Refund order 7' },
    {
      role: 'assistant',
      tool_calls: [{ id: 'a', type: 'function', function: { name: 'refund_order', arguments: '{"order_id":"7"}' } }],
    },
    { role: 'tool', tool_call_id: 'a', content: 'Refunded.' },
  ],
  expect: [],
};

let editor: Editor;

beforeAll(async () => {
  const files = refundFiles(3);
  const { cases } = files['tools.cases.yaml'];
  editor = await Editor.open(
    {
      'tools.json': JSON.stringify(files['tools.json'].slice(1), null, 2),
      'tools.cases.yaml': JSON.stringify({ version: 1, cases: [...cases, refunded] }),
      'toolgauge.json': JSON.stringify({ prices: { 'vscode:scripted/clerk': { input: 100, output: 100 } } }),
    },
    { extensions: ['test/editor/support/model-provider'] },
  );
});
photographFailures(() => editor);
afterAll(() => editor?.close());

it("offers the editor's models first, and stops when the allowance is spent", async () => {
  await editor.openFile('tools.json');
  await editor.lens('Benchmark toolset').click();
  await expectText(editor.quickInput).toMatch(
    /VS Code's own models.*may alter schemas.*OpenAI.*Azure.*Anthropic.*Gemini.*OpenRouter.*Ollama.*compatible endpoint/,
  );
  await editor.screenshot('providers');
  await editor.pick("VS Code's own models");
  await editor.pick('Scripted Spent');
  await expectText(editor.panel.getByRole('alert')).toMatch(/allowance is used up.*select another model/);
  expect(await editor.panel.getByRole('button', { name: 'Set Key' }).count()).toBe(0);
});

it('benchmarks one with no key', async () => {
  await editor.panel.getByRole('button', { name: 'Select Model' }).click();
  await editor.pick("VS Code's own models");
  await editor.pick('Scripted Clerk');
  await expectText(editor.region('Accuracy gate')).toMatch(/50% accuracy.*Gate failed.*of 4 baseline cases/);
  await expectText(editor.toolRow('refund_order')).toMatch(/(?=.*1 type-coercion)(?=.*1 malformed)/);
  await editor.region('Progress').waitFor({ state: 'detached' });
  await editor.screenshot('editor model');
});

it('estimates what the next run would take', async () => {
  await editor.command('Toolgauge: Estimate Benchmark');
  await expectText(editor.notification('Nothing was sent')).toMatch(
    /4 cases on vscode:scripted\/clerk: 0 requests, with \d+ replies from the cache/,
  );
});
