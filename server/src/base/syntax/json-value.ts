import { printParseErrorCode, visit } from 'jsonc-parser';
import { jsonType, type Json } from '../json';
import { MAX_NESTING, OverLimit, TOO_DEEP, type SyntaxNode, type SyntaxProblem } from './tree';

const MESSAGES: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: 'This is not JSON. Text needs straight double quotes; the only bare words are true, false and null.',
  InvalidNumberFormat: 'This is not a JSON number.',
  PropertyNameExpected: 'A key in double quotes is expected here.',
  ValueExpected: 'A value is expected here.',
  ColonExpected: 'A colon is expected here.',
  CommaExpected: 'A comma is missing before this.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
  EndOfFileExpected: 'The file should end here: JSON holds one value.',
  InvalidCommentToken: 'A comment is not allowed here.',
  UnexpectedEndOfComment: 'This comment is not closed.',
  UnexpectedEndOfString: 'This string is not closed.',
  UnexpectedEndOfNumber: 'This number is not finished.',
  InvalidUnicode: 'A \\u escape needs four hexadecimal digits.',
  InvalidEscapeCharacter: 'This string has an unknown escape. Write a backslash as \\\\.',
  InvalidCharacter: 'This string holds a raw control character. Write a tab as \\t.',
  '<unknown ParseErrorCode>': 'This is not valid JSON.',
};

export interface JsonReading {
  root: SyntaxNode | undefined;
  /** The first syntax error: the rest mostly follow from it. */
  problem?: SyntaxProblem;
  /** The value is whole, and the problem is only that text follows it. */
  hasSurplus?: boolean;
}

const STOP = new Error('Reading stops at the first syntax error.');

/** Reads the value that starts at `start`. Comments and trailing commas are accepted. */
export function readJson(text: string, onError: 'stop' | 'go-on', start = 0, end = text.length): JsonReading {
  const reading: JsonReading = { root: undefined };
  const open: SyntaxNode[] = [];
  let depth = 0;
  const add = (node: SyntaxNode): SyntaxNode => {
    open.at(-1)?.children?.push(node);
    reading.root ??= node;
    return node;
  };
  const close = (end: number): void => {
    const node = open.pop();
    if (node) node.length = start + end - node.offset;
  };
  const closeProperty = (end: number): void => {
    if (open.at(-1)?.type === 'property') close(end);
  };
  const begin = (type: 'object' | 'array', offset: number): void => {
    if (++depth > MAX_NESTING) throw new OverLimit(TOO_DEEP);
    open.push(add({ type, offset: start + offset, length: 0, children: [] }));
  };
  const finish = (offset: number, length: number): void => {
    depth--;
    closeProperty(offset + length);
    close(offset + length);
    closeProperty(offset + length);
  };
  try {
    visit(
      text.slice(start, end),
      {
        onObjectBegin: (offset) => begin('object', offset),
        onArrayBegin: (offset) => begin('array', offset),
        onObjectEnd: finish,
        onArrayEnd: finish,
        onObjectProperty(value, offset, length) {
          closeProperty(offset);
          const key: SyntaxNode = { type: 'string', offset: start + offset, length, value };
          open.push(add({ type: 'property', offset: key.offset, length, children: [key] }));
        },
        onLiteralValue(value: Json, offset, length) {
          add({ type: jsonType(value), offset: start + offset, length, value });
          closeProperty(offset + length);
        },
        onSeparator(separator, offset) {
          if (separator === ',') closeProperty(offset);
        },
        onError(error, offset, length) {
          if (reading.problem) return;
          reading.problem = { offset: start + offset, length, message: MESSAGES[printParseErrorCode(error)] };
          reading.hasSurplus = reading.root !== undefined && open.length === 0;
          if (onError === 'stop') throw STOP;
        },
      },
      { allowTrailingComma: true },
    );
  } catch (error) {
    if (error !== STOP) throw error;
  }
  return reading;
}
