import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseTree } from 'jsonc-parser';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { CLI, interleaved, percentile } from './measure.mjs';
import { toolsetText } from './tools.mjs';

const WARM_UP = 10;
const EDITS = 100;

/** Types a letter into one description after another, and waits each time for the diagnostics. */
async function measure(folder, count) {
  const server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], { env: {}, stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.listen();
  server.on('exit', () => connection.dispose());
  try {
    const uri = pathToFileURL(join(folder, 'tools.json')).href;
    const text = toolsetText(count);
    const document = TextDocument.create(uri, 'json', 1, text);
    const places = [...text.matchAll(/^ {6}"description": ".*(?=\.",$)/gm)].map((match) =>
      document.positionAt(match.index + match[0].length),
    );
    const capabilities = { textDocument: { diagnostic: {} } };
    await connection.sendRequest('initialize', { processId: process.pid, rootUri: null, capabilities });
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'json', version: 1, text },
    });

    let version = 1;
    const edit = async () => {
      const place = places[(++version * 37) % places.length];
      await connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version },
        contentChanges: [{ range: { start: place, end: place }, text: 's' }],
      });
      const { items } = await connection.sendRequest('textDocument/diagnostic', { textDocument: { uri } });
      if (items.length === 0 || items.some(({ code }) => code === 'syntax')) throw new Error('Nothing was linted.');
    };
    const times = await interleaved(WARM_UP + EDITS, [edit, () => parseTree(text)]);
    return times.map((each) => percentile(each.slice(WARM_UP), 0.95));
  } finally {
    server.kill();
  }
}

export async function* editing(folder) {
  for (const count of [100, 1000]) {
    const [ms, againstMs] = await measure(folder, count);
    const label = `edit to diagnostics, ${count.toLocaleString('en')} tools, p95`;
    yield { label, ms, against: 'a syntax-tree parse', againstMs, ratio: 3 };
  }
}
