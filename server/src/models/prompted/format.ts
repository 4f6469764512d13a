import type { Json } from '../../base/json';
import type { ToolDefinition } from '../../tools/definition';

export interface WrittenCall {
  name: string;
  /** JSON text, unless the model wrote something else in its place. */
  arguments: string;
}

/** What was read at some place in the text, and where it ends. With neither calls nor a fault, it is words. */
export interface ReadPiece {
  end: number;
  calls?: WrittenCall[];
  unparsable?: string;
}

/** One way to write calls as text. */
export interface ReplyFormat {
  name: string;
  /** Follows "reply in exactly this format" in the prompt. */
  instructions: string;
  write(calls: { name: string; arguments: Json }[], tools: readonly ToolDefinition[]): string;
  /** Reads at a place where nothing but a call may stand. */
  read(written: string, start: number, tools: readonly ToolDefinition[]): ReadPiece;
  /** Where a call may begin among words. */
  opening: RegExp;
  /** Reads at an `opening`, which may turn out to be words. */
  readBare(written: string, start: number, tools: readonly ToolDefinition[]): ReadPiece;
}

/** On one line with a space after each comma and colon, as chat templates write JSON and so as models learnt it. */
export function spacedJson(value: Json): string {
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ', ' : ''));
}
