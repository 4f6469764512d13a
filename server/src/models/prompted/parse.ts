import type { ToolDefinition } from '../../tools/definition';
import { toolCall } from '../content';
import type { PromptStyle, Reply } from '../model';
import type { ReadPiece, ReplyFormat, WrittenCall } from './format';
import { matchAt } from '../../base/text';
import { REPLY_FORMATS } from './reply-formats';

type Written = Pick<Reply, 'text' | 'calls' | 'unparsable'>;
type Tools = readonly ToolDefinition[];

const OPEN = '<tool_call>';
const CLOSE = '</tool_call>';
const BEFORE_CALL = /(?:[\s,]|```\w*)*/y;
const CLOSING_FENCE = /\s*```/y;

/**
 * Reads the calls that a model wrote as text: in `<tool_call>` blocks, in code fences or bare. It is tolerant of the
 * wrapping only. A broken call, or one in another format than was asked for, is `unparsable`, and is never repaired.
 */
export function parseWrittenCalls(written: string, tools: Tools, reply: PromptStyle['reply']): Written {
  const format = REPLY_FORMATS[reply];
  const read = scan(written, tools, format);
  if (isAttempt(read)) return read;
  const other = Object.values(REPLY_FORMATS).find((each) => each !== format && isAttempt(scan(read.text, tools, each)));
  return other ? { ...read, unparsable: `The call is written as ${other.name}, not as ${format.name}.` } : read;
}

function isAttempt({ calls, unparsable }: Written): boolean {
  return calls.length > 0 || unparsable !== undefined;
}

function scan(written: string, tools: Tools, format: ReplyFormat): Written {
  const landmark = new RegExp(`</?think>|${OPEN}|(\`\`\`\\w*\\s*)?(?:${format.opening.source})`, 'gm');
  let text = '';
  let pieces: ReadPiece[] = [];
  let at = 0;
  for (let mark = matchAt(landmark, written, at); mark; mark = matchAt(landmark, written, at)) {
    text += written.slice(at, mark.index);
    if (mark[0] === '<think>') {
      at = endOf('</think>', written, mark.index);
    } else if (mark[0] === '</think>') {
      // The chat template opened the block, so all that came before was thought.
      [text, pieces, at] = ['', [], mark.index + mark[0].length];
    } else {
      const fence = mark[1] ?? '';
      const piece =
        mark[0] === OPEN
          ? readBlock(written, mark.index, tools, format)
          : format.readBare(written, mark.index + fence.length, tools);
      pieces.push(piece);
      at = Math.max(piece.end, mark.index + 1);
      if (!piece.calls) text += written.slice(mark.index, at);
      else if (fence) at += matchAt(CLOSING_FENCE, written, at)?.[0].length ?? 0;
    }
  }
  const unparsable = pieces.find((piece) => piece.unparsable)?.unparsable;
  return {
    text: (text + written.slice(at)).trim(),
    calls: pieces
      .flatMap((piece) => piece.calls ?? [])
      .map((call, index) => toolCall(index, undefined, call.name, call.arguments)),
    ...(unparsable && { unparsable }),
  };
}

/** Calls are read up to the closing tag, rather than cut at it, since an argument may hold that tag. */
function readBlock(written: string, start: number, tools: Tools, format: ReplyFormat): ReadPiece {
  const calls: WrittenCall[] = [];
  let at = start + OPEN.length;
  for (;;) {
    at += matchAt(BEFORE_CALL, written, at)?.[0].length ?? 0;
    if (written.startsWith(CLOSE, at)) return { end: at + CLOSE.length, calls };
    if (written.startsWith(OPEN, at)) return { end: at, calls };
    const piece = format.read(written, at, tools);
    if (!piece.calls) return piece;
    calls.push(...piece.calls);
    at = piece.end;
    if (written.slice(at).trim() === '') return { end: at, calls };
  }
}

function endOf(tag: string, written: string, from: number): number {
  const index = written.indexOf(tag, from);
  return index < 0 ? written.length : index + tag.length;
}
