import { window, workspace, type LogOutputChannel } from 'vscode';
import { valueOrTell } from './run/refusal';
import type { Conversion } from '../../server/src/protocol';
import { toolsetInView } from './documents';
import { plain } from './notify';
import type { Server } from './server';

const LABELS: Record<Conversion, string> = {
  mcp: 'MCP',
  openai: 'OpenAI Chat Completions',
  'openai-strict': 'OpenAI Chat Completions, strict',
  responses: 'OpenAI Responses',
  anthropic: 'Anthropic',
  gemini: 'Gemini',
  bedrock: 'Bedrock Converse',
};
const MAX_NOTES_SHOWN = 2;

export async function convertActiveToolset(server: Server, log: LogOutputChannel): Promise<void> {
  const uri = toolsetInView()?.uri.toString();
  if (uri === undefined) {
    void window.showInformationMessage('Open a file of tool definitions, then convert it.');
    return;
  }
  const choices = Object.entries(LABELS).map(([as, label]) => ({ label, description: as, as: as as Conversion }));
  const choice = await window.showQuickPick(choices, { title: 'Convert the toolset to', matchOnDescription: true });
  if (!choice) return;

  const converted = valueOrTell(await server.request('toolgauge/convert', { uri, as: choice.as }));
  if (!converted) return;
  const { value, notes } = converted;
  const content = `${JSON.stringify(value, null, 2)}\n`;
  await window.showTextDocument(await workspace.openTextDocument({ language: 'json', content }));
  if (notes.length === 0) return;

  const lead = `Not everything carries over to ${choice.label}.`;
  log.warn([lead, ...notes].join('\n'));
  // Without a button, a notification is cut to one line.
  const more = notes.length > MAX_NOTES_SHOWN ? `Show All ${notes.length}` : 'Show Log';
  const message = plain([lead, ...notes.slice(0, MAX_NOTES_SHOWN)].join(' '));
  void window.showWarningMessage(message, more).then((picked) => picked && log.show(true));
}
