import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type CancellationToken,
  type Diagnostic,
  type Range,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { NODE_FLAGS, ROOT } from './project';

const LANGUAGES: Record<string, string> = { json: 'json', yaml: 'yaml', ts: 'typescript', py: 'python' };
const PULLS_DIAGNOSTICS = { textDocument: { diagnostic: {} } };

/** The built server, over real LSP, with `root` as its workspace. */
export async function startLanguageServer(
  root: string,
  {
    capabilities = PULLS_DIAGNOSTICS as object,
    command = [join(ROOT, 'dist/server.mjs'), '--stdio'],
    folders = true,
  } = {},
) {
  const child = spawn(process.execPath, [...NODE_FLAGS, ...command], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  connection.listen();
  onTestFinished(() => {
    connection.dispose();
    child.kill();
  });
  const uriOf = (name: string) => pathToFileURL(join(root, name)).href;
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: folders ? null : uriOf(''),
    capabilities,
    workspaceFolders: folders ? [{ uri: uriOf(''), name: 'test' }] : undefined,
  });
  await connection.sendNotification('initialized', {});

  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests look into replies of every shape
  const request = (method: string, params: object, token?: CancellationToken): Promise<any> =>
    token ? connection.sendRequest(method, params, token) : connection.sendRequest(method, params);

  async function open(name: string, text: string) {
    const uri = name.startsWith('untitled:') ? name : uriOf(name);
    const languageId = LANGUAGES[name.split('.').at(-1)!] ?? 'json';
    const document = TextDocument.create(uri, languageId, 1, text);
    await connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId, version: 1, text } });
    const rangeOf = (part: string): Range => {
      const offset = document.getText().indexOf(part);
      if (offset < 0) throw new Error(`${name} does not hold ${part}`);
      return { start: document.positionAt(offset), end: document.positionAt(offset + part.length) };
    };
    const ask = (method: string, params = {}) =>
      request(`textDocument/${method}`, { textDocument: { uri }, ...params });
    return {
      uri,
      document,
      rangeOf,
      ask,
      diagnostics: async (): Promise<Diagnostic[]> => (await ask('diagnostic')).items,
      async replace(part: string, text: string) {
        const contentChanges = [{ range: rangeOf(part), text }];
        TextDocument.update(document, contentChanges, document.version + 1);
        await connection.sendNotification('textDocument/didChange', {
          textDocument: { uri, version: document.version },
          contentChanges,
        });
      },
    };
  }
  return { connection, request, open, uriOf };
}
