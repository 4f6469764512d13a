import { type Json, member, tryParseJson } from '../../base/json';
import { toolCall } from '../content';
import type { Reply } from '../model';

type Written = Pick<Reply, 'text' | 'calls' | 'unparsable'>;

interface WrittenCall {
  name: string;
  args: Json | undefined;
}

/** What was read at some place in the text, and where it ends. */
interface Piece {
  end: number;
  calls?: WrittenCall[];
  unparsable?: string;
}

const OPEN = '<tool_call>';
const CLOSE = '</tool_call>';
const LANDMARK = /<\/?think>|<tool_call>|(?:```\w*\s*)?(?:\[\s*)?\{/g;
const BEFORE_VALUE = /(?:[\s,]|```\w*)*/y;
const CLOSING_FENCE = /\s*```/y;
const STRING_OR_BRACKET = /"(?:[^"\\]|\\.)*"|[[\]{}]/gs;
const LIKE_A_CALL = [/^[[\s]*\{\s*["']?\w+["']?\s*:/, /\bname["']?\s*:/, /\b(arguments|parameters)["']?\s*:/];

/**
 * Reads the calls that a model wrote as text: in `<tool_call>` blocks, in code fences or bare.
 * It is tolerant of the wrapping only. Broken JSON is `unparsable`, and arguments are never repaired.
 */
export function parseWrittenCalls(written: string, offered: readonly string[]): Written {
  let text = '';
  let pieces: Piece[] = [];
  let at = 0;
  for (let mark = matchAt(LANDMARK, written, at); mark; mark = matchAt(LANDMARK, written, at)) {
    text += written.slice(at, mark.index);
    if (mark[0] === '<think>') {
      at = endOf('</think>', written, mark.index);
    } else if (mark[0] === '</think>') {
      // The chat template opened the block, so all that came before was thought.
      [text, pieces, at] = ['', [], mark.index + mark[0].length];
    } else {
      const piece = mark[0] === OPEN ? readBlock(written, mark.index) : readBare(written, mark.index, offered);
      pieces.push(piece);
      if (!piece.calls) text += written.slice(mark.index, piece.end);
      at = piece.end;
    }
  }
  text = (text + written.slice(at)).trim();

  const calls = pieces.flatMap((piece) => piece.calls ?? []);
  const asCode = calls.length === 0 && offered.includes(/^(?:```\w*\s*)?\[?([\w.-]+)\(/.exec(text)?.[1] ?? '');
  const unparsable = asCode
    ? 'The call is written as code, not as JSON.'
    : pieces.find((piece) => piece.unparsable)?.unparsable;
  return {
    text,
    calls: calls.map(({ name, args }, index) => toolCall(index, undefined, name, args)),
    ...(unparsable && { unparsable }),
  };
}

/** Values are read up to the closing tag, rather than cut at it, since an argument may hold that tag. */
function readBlock(written: string, start: number): Piece {
  const calls: WrittenCall[] = [];
  let at = start + OPEN.length;
  for (;;) {
    at += matchAt(BEFORE_VALUE, written, at)?.[0].length ?? 0;
    if (written.startsWith(CLOSE, at)) return { end: at + CLOSE.length, calls };
    if (written.startsWith(OPEN, at)) return { end: at, calls };
    const end = endOfValue(written, at);
    const value = tryParseJson(written.slice(at, end));
    const found = value === undefined ? undefined : callsIn(value, () => true);
    if (!found) {
      const fault = value === undefined ? 'is not valid JSON' : 'names no tool';
      // Nothing after broken JSON can be trusted, but words may be a thought that only mentions the tag.
      return {
        end: /[[{]/.test(written.charAt(at)) ? written.length : at,
        unparsable: `The call in <tool_call> ${fault}.`,
      };
    }
    if (written.slice(end).trim() === '') return { end, calls: [...calls, ...found] };
    calls.push(...found);
    at = end;
  }
}

/** Outside a block, JSON is a call only when it has a call's keys or names an offered tool. */
function readBare(written: string, start: number, offered: readonly string[]): Piece {
  const opening = matchAt(BEFORE_VALUE, written, start)?.[0] ?? '';
  const end = endOfValue(written, start + opening.length);
  const source = written.slice(start + opening.length, end);
  const value = tryParseJson(source);
  if (value === undefined) {
    // Only the opening is passed over, so that a stray brace in prose hides no later call.
    const attempted = LIKE_A_CALL.every((sign) => sign.test(source));
    return attempted ? { end, unparsable: 'The call is not valid JSON.' } : { end: written.indexOf('{', start) + 1 };
  }
  const calls = callsIn(value, ({ name, args }) => args !== undefined || offered.includes(name));
  const fence = calls && opening ? matchAt(CLOSING_FENCE, written, end) : null;
  return { end: end + (fence?.[0].length ?? 0), calls };
}

function callsIn(value: Json, accept: (call: WrittenCall) => boolean): WrittenCall[] | undefined {
  const calls = (Array.isArray(value) ? value : [value]).map((entry) => {
    const call = member(entry, 'function') ?? entry;
    const name = member(call, 'name');
    const key = member(call, 'arguments') === undefined ? 'parameters' : 'arguments';
    return typeof name === 'string' ? { name, args: member(call, key) } : undefined;
  });
  return calls.every((call): call is WrittenCall => call !== undefined && accept(call)) ? calls : undefined;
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

function endOf(tag: string, written: string, from: number): number {
  const index = written.indexOf(tag, from);
  return index < 0 ? written.length : index + tag.length;
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
