import { parseTree, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { MAX_NESTING, TOO_DEEP, type SyntaxNode, type SyntaxTree } from './tree';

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

/** Comments and trailing commas are accepted. Only the first syntax error is given: the rest mostly follow from it. */
export function parseJson(text: string): SyntaxTree {
  const errors: ParseError[] = [];
  const tooDeep = { root: undefined, problems: [{ offset: 0, length: 1, message: TOO_DEEP }] };
  let root: SyntaxNode | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true });
  } catch (error) {
    if (error instanceof RangeError) return tooDeep;
    throw error;
  }
  if (root && nestsDeeper(root, MAX_NESTING)) return tooDeep;
  return {
    root,
    problems: errors
      .slice(0, 1)
      .map(({ error, offset, length }) => ({ offset, length, message: MESSAGES[printParseErrorCode(error)] })),
  };
}

function nestsDeeper(node: SyntaxNode, levels: number): boolean {
  if (!node.children) return false;
  const left = node.type === 'property' ? levels : levels - 1;
  return left < 0 || node.children.some((child) => nestsDeeper(child, left));
}
