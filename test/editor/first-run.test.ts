import { afterAll, beforeAll, expect, it } from 'vitest';
import { fault, startScriptedServer, type ScriptedServer } from '../support/scripted-server';
import { DEPOT, draftsOrders, stallsAtChains } from '../support/slow-drafter';
import { Editor, expectText, photographFailures } from './support/editor';

// A slow model without tool calling. Each test goes on from where the last one stopped.

let editor: Editor;
let ollama: ScriptedServer;
let script = stallsAtChains();

beforeAll(async () => {
  ollama = await startScriptedServer((asked) => script(asked));
  editor = await Editor.open({ 'depot.json': JSON.stringify(DEPOT, null, 2) }, { env: { OLLAMA_HOST: ollama.url } });
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), ollama.close()]));

it('shows which tool is being drafted for, and for how long', async () => {
  await editor.openFile('depot.json');
  await editor.lens('Benchmark toolset').click();
  await editor.pick('Ollama');
  await editor.pick('scripted');
  await expectText(editor.region('Progress')).toContain('Drafting cases for order_chains (2 of 2 tools), second try');
  const timer = editor.panel.getByRole('timer');
  await expectText(timer).not.toBe(await timer.innerText());
  await editor.screenshot('drafting');
});

it('says what a cancellation has kept', async () => {
  await editor.panel.getByRole('button', { name: 'Cancel' }).click();
  await expectText(editor.panel.getByRole('status')).toMatch(
    /first trial\. Saved \d drafted cases in depot.cases.yaml\. No case tests order_chains yet\./,
  );
  await editor.screenshot('cancelled drafting');
});

it('offers prompt mode for a model without tool calling, and runs again', async () => {
  script = (asked) => {
    if (asked.tools.length > 0) return fault(400, 'scripted does not support tools');
    return asked.draftingFor || asked.reviewing ? draftsOrders(asked) : { text: 'No.' };
  };
  await editor.panel.getByRole('button', { name: 'Run Again' }).click();
  await expectText(editor.panel.getByRole('alert')).toContain('The model has no tool calling');
  await editor.screenshot('no tool calling');

  ollama.requests.length = 0;
  await editor.panel.getByRole('button', { name: 'Use Prompt Mode' }).click();
  await expectText(editor.region('Accuracy gate')).toContain('6 baseline cases');
  expect(ollama.requests.filter(({ tools, draftingFor }) => tools.length > 0 || draftingFor)).toEqual([]);
});
