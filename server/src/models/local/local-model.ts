import { randomInt } from 'node:crypto';
import PQueue from 'p-queue';
import type { Json } from '../../base/json';
import { ModelFault } from '../fault';
import type { ModelHost, Model, ModelRequest, Reply } from '../model';
import type { PlainMessage } from '../prompted/render';
import { LOCAL } from '../endpoint';
import type { Engine, Generation } from './engine';
import { grammarFor } from './grammar';
import { prepareEngine } from './prepare';
import { sourceOf } from './source';

/** A small model can repeat itself without end. */
const DEFAULT_MAX_TOKENS = 1024;

/** It takes plain messages and gives text. `inPromptMode` makes tool calls of that. */
export function localModel(name: string, options: ModelHost): Model {
  const source = sourceOf(name);
  const queue = new PQueue({ concurrency: 1 });
  let engine: Engine | undefined;

  async function complete(request: ModelRequest, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    engine ??= await prepareEngine(source, options, signal);
    const { text, usage, cached, finished } = await engine.generate(generationOf(request), signal);
    if (!finished) {
      throw new ModelFault(
        'cut-off',
        `The reply was cut off after ${usage.output} tokens. Raise max_completion_tokens under \`request\` in the case file.`,
      );
    }
    return { text, calls: [], usage, raw: { text, usage: { ...usage, cached } } };
  }

  return {
    id: `${LOCAL}:${name}`,
    fingerprint: `${LOCAL}:${name}`,
    concurrency: 1,
    complete: (request, signal) => queue.add(() => complete(request, signal)),
    close: () =>
      queue.add(async () => {
        await engine?.close();
        engine = undefined;
      }),
  };
}

function generationOf(request: ModelRequest): Generation {
  const { settings = {}, replySchema } = request;
  const number = (value: Json | undefined): number | undefined => (typeof value === 'number' ? value : undefined);
  return {
    messages: request.messages as PlainMessage[],
    maxTokens: number(settings.max_completion_tokens ?? settings.max_tokens) ?? DEFAULT_MAX_TOKENS,
    sampling: {
      temperature: number(settings.temperature) ?? 0,
      topP: number(settings.top_p) ?? 1,
      topK: number(settings.top_k) ?? 0,
      minP: number(settings.min_p),
      // The library's default seed is the time in seconds, which would make quick repeats alike.
      seed: number(settings.seed) ?? randomInt(2 ** 31),
    },
    grammar: replySchema && grammarFor(replySchema),
  };
}
