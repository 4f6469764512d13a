import { InputError } from '../../base/errors';
import { readReplyLines } from '../../base/lines';
import { isObject, type JsonObject } from '../../base/json';
import { KNOWN_PROVIDERS } from '../providers/registry';
import { EDITOR, isNative, type Model, type ModelChoice } from '../model';
import { LOCAL, parseSpec, resolveEndpoint } from '../endpoint';
import type { Received } from './client';
import { unstreamed } from './stream/streaming';
import { modelOver, type Send } from './wire-request';

/** Stands for an engine that is never reached. */
const NO_ADDRESS = 'http://batch.invalid/v1';

/** Gives a model that writes requests and reads replies as over HTTP, but hands them to `send`. */
export function batchModel(choice: ModelChoice, env: NodeJS.ProcessEnv): (send: Send) => Model {
  const { provider, name } = parseSpec(choice.model);
  if (provider === LOCAL || provider === EDITOR || !name) {
    throw new InputError(
      `A batch is for an engine that speaks OpenAI's API, which ${choice.model} does not. Name the model as that engine knows it, such as openai:gpt-4.1-mini or vllm:Qwen/Qwen3-8B.`,
    );
  }
  if (isNative(choice.api)) {
    throw new InputError(
      `A batch is written in OpenAI's format, which --api ${choice.api} is not. Use --api chat, or run without a batch.`,
    );
  }
  const hasAddress = KNOWN_PROVIDERS.some((known) => known.name === provider && known.baseUrl);
  // vLLM's batch runner reads only Chat Completions.
  const { api = 'chat', baseUrl = hasAddress ? undefined : NO_ADDRESS } = choice;
  const endpoint = resolveEndpoint({ ...choice, api, baseUrl }, env);
  return (send) => modelOver(choice.model, endpoint, send, [unstreamed]);
}

/** A line of a batch's input. `body` is JSON. */
export function batchLine(id: string, path: string, body: string): string {
  return `{"custom_id":${JSON.stringify(id)},"method":"POST","url":"/v1${path}","body":${body}}\n`;
}

/** What the engine answered, by `custom_id`. Of several rows for one request, the last that succeeded counts. `cuts` name the lines that were cut off. */
export function readBatchOutput(paths: readonly string[]): { answers: Map<string, Received>; cuts: string[] } {
  const answers = new Map<string, Received>();
  const lines = paths.flatMap(readReplyLines);
  for (const line of lines.filter(({ cut }) => !cut)) {
    const { custom_id: id, ...row } = line.row;
    if (typeof id !== 'string') throw line.errorAt("This is no row of a batch's output: it lacks `custom_id`.");
    if (!('response' in row || 'error' in row))
      throw line.errorAt('This row has neither `response` nor `error`. Give the file that the engine wrote.');
    const received = receivedIn(row);
    if (received.status < 300 || (answers.get(id)?.status ?? 300) >= 300) answers.set(id, received);
  }
  return { answers, cuts: lines.flatMap(({ cut }) => cut ?? []) };
}

/** OpenAI puts an HTTP failure in `response`, and its own in `error`. vLLM gives a status, and the words in `error`. */
function receivedIn({ response, error }: JsonObject): Received {
  const headers = new Headers();
  const { status_code: code, body = null } = isObject(response) ? response : {};
  const status = typeof code === 'number' ? code : undefined;
  if (!error) return { status: status ?? 200, headers, body };
  const failure = isObject(error) && error.error ? error : { error };
  return { status: status !== undefined && status >= 300 ? status : 500, headers, body: failure };
}
