import type { JsonObject } from '../base/json';
import type { ToolDefinition } from '../toolset/definition';

export type EditorPart =
  | { type: 'text'; text: string }
  | { type: 'call'; id: string; name: string; input: JsonObject }
  | { type: 'result'; id: string; text: string };

/** A request in the terms of the editor's language model API, which has no system role. */
export interface EditorRequest {
  /** What follows `vscode:`. */
  model: string;
  messages: { role: 'user' | 'assistant'; parts: EditorPart[] }[];
  tools: Pick<ToolDefinition, 'name' | 'description' | 'parameters'>[];
  mustCall: boolean;
  options: JsonObject;
}

/** An error of the editor or of the extension that provides the model. */
export interface EditorError {
  name: string;
  code?: string;
  message: string;
}

export type EditorAnswer = { parts: EditorPart[] } | { error: EditorError };

/** The way to the editor's own models. It rejects with the signal's reason once that is aborted. */
export type Editor = (request: EditorRequest, signal: AbortSignal) => Promise<EditorAnswer>;
