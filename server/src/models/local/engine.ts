import { availableParallelism } from 'node:os';
import type * as LlamaCpp from 'node-llama-cpp';
import { ModelFault } from '../fault';
import type { Usage } from '../model';
import type { PlainMessage } from '../prompted/render';

export type Library = typeof LlamaCpp;

const MAX_CONTEXT = 16_384;
/** The prompt is read in steps, so that a cancellation need not wait for all of it. */
const PROMPT_STEP = 128;

export interface Generation {
  messages: PlainMessage[];
  maxTokens: number;
  sampling: Pick<LlamaCpp.SequenceEvaluateOptions, 'temperature' | 'topP' | 'topK' | 'minP' | 'seed'>;
  grammar?: string;
}

interface Generated {
  text: string;
  usage: Usage;
  /** How many of the input tokens were already in memory. */
  cached: number;
  /** False when the token limit ended it. */
  finished: boolean;
}

/** A loaded model. It takes one generation at a time. */
export interface Engine {
  generate(generation: Generation, signal: AbortSignal): Promise<Generated>;
  close(): Promise<void>;
}

export async function loadEngine(library: Library, modelPath: string, signal: AbortSignal): Promise<Engine> {
  // The library's own log would go to stdout, which carries results and the language server protocol.
  const llama = await library.getLlama({
    build: 'never',
    progressLogs: false,
    logLevel: library.LlamaLogLevel.disabled,
    logger: () => undefined,
  });
  try {
    llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism());
    const model = await llama.loadModel({ modelPath, loadSignal: signal });
    const context = await model.createContext({
      contextSize: { max: MAX_CONTEXT },
      threads: llama.maxThreads,
      createSignal: signal,
    });
    const sequence = context.getSequence();
    const template = model.fileInfo.metadata.tokenizer.chat_template;
    const chat = template
      ? new library.JinjaTemplateChatWrapper({ template, tokenizer: model.tokenizer })
      : library.resolveChatWrapper(model);
    return {
      async generate({ messages, maxTokens, sampling, grammar }, signal) {
        const { contextText } = chat.generateContextState({
          chatHistory: [...messages.map(historyItem), { type: 'model', response: [] }],
        });
        const grammarEvaluationState =
          grammar === undefined
            ? undefined
            : new library.LlamaGrammarEvaluationState({ model, grammar: await llama.createGrammar({ grammar }) });
        return continuePrompt(
          sequence,
          contextText.tokenize(model.tokenizer),
          maxTokens,
          { ...sampling, grammarEvaluationState },
          signal,
        );
      },
      close: () => llama.dispose(),
    };
  } catch (error) {
    await llama.dispose();
    throw error;
  }
}

function historyItem({ role, content }: PlainMessage): LlamaCpp.ChatHistoryItem {
  return role === 'assistant' ? { type: 'model', response: [content] } : { type: role, text: content };
}

async function continuePrompt(
  sequence: LlamaCpp.LlamaContextSequence,
  prompt: LlamaCpp.Token[],
  maxTokens: number,
  options: LlamaCpp.SequenceEvaluateOptions,
  signal: AbortSignal,
): Promise<Generated> {
  // Beyond this the library would drop the start of the prompt, and the tools with it.
  const room = sequence.contextSize - prompt.length - 1;
  if (room <= 0) {
    throw new ModelFault(
      'rejected-request',
      `The request takes ${prompt.length} tokens, and the model holds ${sequence.contextSize}. Offer fewer tools, or choose a larger model.`,
    );
  }

  // Keep what this prompt shares with the last. Its final token is always read, to get the first of the reply.
  await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
  const cached = sequence.nextTokenIndex;
  const unread = prompt.slice(cached);
  while (unread.length > PROMPT_STEP) {
    await sequence.evaluateWithoutGeneratingNewTokens(unread.splice(0, PROMPT_STEP));
    signal.throwIfAborted();
  }

  const output: LlamaCpp.Token[] = [];
  let finished = true;
  for await (const token of sequence.evaluate(unread, options)) {
    signal.throwIfAborted();
    finished = output.length < Math.min(maxTokens, room - 1);
    if (!finished) break;
    output.push(token);
  }
  return {
    text: sequence.model.detokenize(output, true),
    usage: { input: prompt.length, output: output.length },
    cached,
    finished,
  };
}
