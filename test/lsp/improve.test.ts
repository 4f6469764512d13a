import { describe, expect, it } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { EDITS, improvableShop, shopFiles } from '../support/improvable';
import { startLanguageServer } from '../support/lsp';
import { makeProject, serveModel } from '../support/project';

const OLD = 'Look up information about an order.';

async function afterRun(onAsked = () => undefined) {
  const project = makeProject(shopFiles());
  const shop = improvableShop('helpful');
  const { url, requests } = await serveModel((asked) => {
    if (asked.draftingFor) onAsked();
    return shop.script(asked);
  });
  const server = await startLanguageServer(project.root);
  const editor = await server.open('tools.json', project.read('tools.json'));
  const asking = { selection: { uri: editor.uri }, model: { model: 'openai:scripted', baseUrl: url } };
  const { file } = await server.request('toolgauge/run', { runId: 'run', ...asking });
  requests.length = 0;
  return { ...server, project, editor, requests, params: { ...asking, file, tool: 'track_order' } };
}

describe('improving in the editor', () => {
  it('estimates, tries, and gives an edit of the open document while its definition stands', async () => {
    const { request, connection, project, editor, requests, params } = await afterRun();
    const { value: estimate } = await request('toolgauge/estimateImprove', params);
    expect(estimate.cases).toBeGreaterThanOrEqual(30);
    expect(requests).toEqual([]);

    const events = new Set();
    connection.onNotification('toolgauge/runEvent', ({ runId, event }) => void events.add(`${runId} ${event.type}`));
    const { value } = await request('toolgauge/improve', { ...params, runId: 'improve' });
    const [candidate] = value.candidates;
    expect(candidate.outcome).toBe('better');
    expect([...events]).toEqual(['improve progress']);

    await editor.replace('[\n', '[\n\n');
    const accept = () =>
      request('toolgauge/improveEdit', { selection: params.selection, original: value.original, candidate });
    const [{ textDocument, edits }] = (await accept()).value.documentChanges;
    expect(textDocument).toEqual({ uri: editor.uri, version: 2 });
    expect(TextDocument.applyEdits(editor.document, edits)).toBe(editor.document.getText().replace(OLD, EDITS.helpful));
    expect(project.read('tools.json')).toContain(OLD);

    await editor.replace('Get the details of an order.', 'Track deliveries.');
    expect((await accept()).refusal.message).toContain('Another tool has changed');
    const more = await request('toolgauge/estimateImprove', { ...params, more: value });
    expect(more.refusal.message).toContain('Another tool has changed');

    await editor.replace(OLD, 'Something else.');
    expect((await accept()).refusal.message).toContain('`track_order` has changed since these edits were tried');
  });

  it('can be cancelled', async () => {
    const cancel = new CancellationTokenSource();
    const { request, requests, params } = await afterRun(() => void cancel.cancel());
    const { refusal } = await request('toolgauge/improve', { ...params, runId: 'improve' }, cancel.token);
    expect(refusal.message).toContain('Cancelled');
    expect(requests.filter(({ tools }) => tools.length > 0)).toEqual([]);
  });
});
