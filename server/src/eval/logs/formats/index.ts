import { nestsDeeper } from '../../../base/json';
import { code } from '../../../base/text';
import { words, type LogEvent } from '../events';
import type { Logged } from '../logged';
import { anthropic } from './anthropic';
import { bedrock } from './bedrock';
import { chat } from './chat';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import type { Format, Found, Reader } from './format';
import { gemini } from './gemini';
import { langchain } from './langchain';
import { langfuse } from './langfuse';
import { langsmith } from './langsmith';
import { openaiAgents } from './openai-agents';
import { otel } from './otel';
import { pydanticAi } from './pydantic-ai';
import { requests } from './requests';
import { responses } from './responses';
import { tau } from './tau';
import { vercel } from './vercel';

/** The first that takes a value reads it, so the most general come last. */
const FORMATS: Format[] = [
  ...[tau, claudeCode, codex, langfuse, langsmith, otel, langchain, pydanticAi, openaiAgents],
  ...[responses, anthropic, vercel, gemini, bedrock, chat, requests],
];

const MAX_NESTING = 200;

function first<T>(take: (format: Format) => T | undefined): T | undefined {
  for (const format of FORMATS) {
    const taken = take(format);
    if (taken) return taken;
  }
  return undefined;
}

function readerOf(tools: readonly string[]): Reader {
  const read: Reader = {
    tools,
    blocks(at) {
      if (at.text !== undefined) return [words(at, at.text)];
      if (at.exists && !Array.isArray(at.value)) at.refuse(`${code(String(at.key))} must be text or a list of blocks.`);
      return at.items().flatMap((block): LogEvent[] => {
        if (block.text !== undefined) return [words(block, block.text)];
        return first((format) => format.block?.(block, read)) ?? block.unknown('A block');
      });
    },
    isMessage: (at) => FORMATS.some(({ message }) => message?.is(at)),
    messages(at) {
      if (Array.isArray(at.value)) return at.items().flatMap((item) => read.messages(item));
      return FORMATS.find(({ message }) => message?.is(at))?.message?.read(at, read) ?? at.unknown('An item');
    },
    record(at) {
      const found = first((format) => format.record?.(at, read));
      if (found) return found;
      if (!read.isMessage(at)) return at.unknown('`messages` is missing. An object');
      const thread = at.get('conversation_id', 'session_id', 'thread_id').id;
      return [{ kind: 'part', thread, events: read.messages(at) }];
    },
  };
  return read;
}

/** Reads a line of a log, or a whole file. */
export function recordReader(tools: readonly string[]): (at: Logged) => Found[] {
  const read = readerOf(tools);
  return (at) => {
    if (nestsDeeper(at.value, MAX_NESTING)) at.refuse(`This nests deeper than ${MAX_NESTING} levels.`);
    return read.record(at);
  };
}
