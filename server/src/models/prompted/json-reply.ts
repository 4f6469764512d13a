import { type Json, member, tryParseJson } from '../../base/json';
import { type ReplyFormat, spacedJson, type WrittenCall } from './format';

const STRING_OR_BRACKET = /"(?:[^"\\]|\\.)*"|[[\]{}]/gs;
const LIKE_A_CALL = [/^[[\s]*\{\s*["']?\w+["']?\s*:/, /\bname["']?\s*:/, /\b(arguments|parameters)["']?\s*:/];

export const jsonReply: ReplyFormat = {
  name: 'JSON',
  instructions: '<tool_call>[{"name": "tool_name", "arguments": {"parameter_name": "value"}}]</tool_call>',
  write: (calls) => spacedJson(calls),

  read(written, start) {
    // Nothing after broken JSON can be trusted, but words may be a thought that only mentions the tag.
    if (!/[[{]/.test(written.charAt(start))) return { end: start, unparsable: 'The call is not valid JSON.' };
    const end = endOfValue(written, start);
    const value = tryParseJson(written.slice(start, end));
    const calls = value === undefined ? undefined : callsIn(value, () => true);
    if (calls) return { end, calls };
    return {
      end: written.length,
      unparsable: `The call ${value === undefined ? 'is not valid JSON' : 'names no tool'}.`,
    };
  },

  opening: /(?:\[\s*)?\{/,

  /** JSON is a call only when it has a call's keys or names an offered tool. */
  readBare(written, start, tools) {
    const end = endOfValue(written, start);
    const source = written.slice(start, end);
    const value = tryParseJson(source);
    if (value !== undefined) {
      return {
        end,
        calls: callsIn(value, (name, args) => args !== undefined || tools.some((tool) => tool.name === name)),
      };
    }
    // Only the opening is passed over, so that a stray brace in prose hides no later call.
    const attempted = LIKE_A_CALL.every((sign) => sign.test(source));
    return attempted ? { end, unparsable: 'The call is not valid JSON.' } : { end: written.indexOf('{', start) + 1 };
  },
};

function callsIn(value: Json, accept: (name: string, args: Json | undefined) => boolean): WrittenCall[] | undefined {
  const calls = (Array.isArray(value) ? value : [value]).map((entry) => {
    const call = member(entry, 'function') ?? entry;
    const name = member(call, 'name');
    const args = member(call, member(call, 'arguments') === undefined ? 'parameters' : 'arguments');
    if (typeof name !== 'string' || !accept(name, args)) return undefined;
    return { name, arguments: typeof args === 'string' ? args : JSON.stringify(args ?? {}) };
  });
  return calls.every((call) => call !== undefined) ? calls : undefined;
}

/** Where the brackets that open at `start` balance, or the end of the text. */
function endOfValue(written: string, start: number): number {
  let depth = 0;
  for (const token of written.slice(start).matchAll(STRING_OR_BRACKET)) {
    if (token[0] === '[' || token[0] === '{') depth++;
    else if (token[0].length === 1 && --depth <= 0) return start + token.index + 1;
  }
  return written.length;
}
