import { memoize } from '../base/collections';
import type { ToolSpec } from './toolset';

/** Near enough for a budget, and free of a tokenizer: four ASCII characters, or one of any other script, to a token. */
export function estimateTokens(text: string): number {
  const wide = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil((text.length - wide) / 4 + wide);
}

/** What a tool takes of every request. */
export const tokensOf = memoize(({ name, description, parameters }: ToolSpec): number =>
  estimateTokens(JSON.stringify({ name, description, parameters })),
);
