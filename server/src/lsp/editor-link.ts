import { CancellationTokenSource, type Connection } from 'vscode-languageserver';
import { messageOf } from '../base/errors';
import type { Editor, EditorAnswer } from '../models/editor-model';
import { ModelFault } from '../models/fault';
import { ASK_EDITOR_MODEL } from '../protocol';

/** Reaches the editor's models through the client. An abort does not wait for it, as a dialog may hold it up. */
export function editorOf(connection: Connection): Editor {
  return (request, signal) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const cancellation = new CancellationTokenSource();
      const abort = (): void => {
        cancellation.cancel();
        reject(signal.reason as Error);
      };
      signal.addEventListener('abort', abort);
      void connection
        .sendRequest<EditorAnswer>(ASK_EDITOR_MODEL, request, cancellation.token)
        .then(resolve, (error: unknown) => {
          const message = `This editor does not lend its models (${messageOf(error)}). Select another provider.`;
          reject(new ModelFault('unavailable', message));
        })
        .finally(() => signal.removeEventListener('abort', abort));
    });
}
