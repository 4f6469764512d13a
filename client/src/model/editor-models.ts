import {
  LanguageModelChatMessage,
  LanguageModelChatMessageRole,
  LanguageModelChatToolMode,
  LanguageModelError,
  LanguageModelTextPart,
  LanguageModelToolCallPart,
  LanguageModelToolResultPart,
  lm,
  type CancellationToken,
  type LanguageModelChat,
} from 'vscode';
import { messageOf } from '../../../server/src/base/errors';
import type { JsonObject } from '../../../server/src/base/json';
import type { EditorAnswer, EditorPart, EditorRequest } from '../../../server/src/models/editor-model';
import { MAX_REPLY_BYTES } from '../../../server/src/protocol';

const JUSTIFICATION = 'Toolgauge tests how well this model calls your tools. Each trial is one request.';

/** What follows `vscode:`. Two vendors may offer the same id. */
export function editorModelName({ vendor, id }: LanguageModelChat): string {
  return `${vendor}/${id}`;
}

/** Puts a request of the language server to one of the editor's own models. */
export async function askEditorModel(request: EditorRequest, token: CancellationToken): Promise<EditorAnswer> {
  try {
    const model = await findModel(request.model);
    const { Assistant, User } = LanguageModelChatMessageRole;
    const { stream } = await model.sendRequest(
      request.messages.map(
        ({ role, parts }) => new LanguageModelChatMessage(role === 'user' ? User : Assistant, parts.map(editorPart)),
      ),
      {
        justification: JUSTIFICATION,
        modelOptions: request.options,
        ...(request.tools.length > 0 && {
          tools: request.tools.map(({ name, description = '', parameters }) => ({
            name,
            description,
            inputSchema: parameters,
          })),
          toolMode: request.mustCall ? LanguageModelChatToolMode.Required : LanguageModelChatToolMode.Auto,
        }),
      },
      token,
    );
    let text = '';
    const calls: EditorPart[] = [];
    let size = 0;
    for await (const part of stream) {
      size += Buffer.byteLength(part instanceof LanguageModelTextPart ? part.value : JSON.stringify(part));
      if (size > MAX_REPLY_BYTES) return { tooLarge: true };
      if (part instanceof LanguageModelTextPart) text += part.value;
      else if (part instanceof LanguageModelToolCallPart)
        calls.push({ type: 'call', id: part.callId, name: part.name, input: part.input as JsonObject });
    }
    return { parts: text ? [{ type: 'text', text }, ...calls] : calls };
  } catch (error) {
    const name = error instanceof Error ? error.name : 'Error';
    return {
      error: { name, code: error instanceof LanguageModelError ? error.code : undefined, message: messageOf(error) },
    };
  }
}

async function findModel(name: string): Promise<LanguageModelChat> {
  const [, vendor, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  const model =
    (vendor === undefined ? undefined : (await lm.selectChatModels({ vendor, id }))[0]) ??
    (await lm.selectChatModels({ id: name }))[0];
  if (!model) throw LanguageModelError.NotFound('VS Code has no such model now.');
  return model;
}

function editorPart(part: EditorPart): LanguageModelChatMessage['content'][number] {
  if (part.type === 'call') return new LanguageModelToolCallPart(part.id, part.name, part.input as JsonObject);
  const text = new LanguageModelTextPart(part.text);
  return part.type === 'text' ? text : new LanguageModelToolResultPart(part.id, [text]);
}
