import { getLocation } from 'jsonc-parser';
import type { Path } from '../../base/json';
import { applyTextEdits } from '../../base/syntax/edit';
import { parseSource } from '../../base/syntax/parse';
import { SourceFile, type Span } from '../../base/syntax/source';
import { membersOf, type SyntaxNode } from '../../base/syntax/tree';
import { nodeAt, tokenAt } from '../editing/nodes';

const MARKER = 'toolgauge_cursor';
const WORD = String.raw`[\p{L}\p{N}_$][\p{L}\p{N}_$.-]*`;
const LEXEMES = {
  json: new RegExp(String.raw`"(?:[^"\\]|\\.)*(?<closed>")?|(?<comment>//.*)|${WORD}`, 'gu'),
  yaml: new RegExp(String.raw`(?:"(?:[^"\\]|\\.)*|'[^']*)(?<closed>["'])?|(?<comment>(?<!\S)#.*)|${WORD}'?`, 'gu'),
};

/** The place that is being typed in. */
export interface Slot {
  source: SourceFile;
  /** The file with a whole token in place of the half-typed one, and its tree. */
  mended: SourceFile;
  root: SyntaxNode;
  /** What a completion replaces. */
  span: Span;
  /** The object, if a key can stand here, and the value's path, if a value can. After a YAML dash both can. */
  keyIn?: Path;
  valueAt?: Path;
  /** The key already has its colon and value. */
  hasValue: boolean;
  /** In a YAML block, where indentation takes the place of brackets. */
  isBlock: boolean;
  /** The comma that is missing before the next member, or nothing. */
  comma: string;
}

/** The string or word that the cursor is in. Undefined in a comment, and just after a string. */
function typedSpan({ text, language }: SourceFile, offset: number): Span | undefined {
  const lineStart = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const last = [...text.slice(lineStart, offset).matchAll(LEXEMES[language === 'yaml' ? 'yaml' : 'json'])].at(-1);
  const lexeme = last && lineStart + last.index + last[0].length === offset ? last : undefined;
  if (lexeme?.groups?.comment ?? lexeme?.groups?.closed) return undefined;
  const start = lexeme ? lineStart + lexeme.index : offset;
  const quote = /^["']/.exec(lexeme?.[0] ?? '')?.[0];
  const rest = new RegExp(quote ? String.raw`[^\s"',:\]}]*${quote}?` : String.raw`[\p{L}\p{N}_$.-]*`, 'uy');
  rest.lastIndex = offset;
  return { offset: start, length: offset - start + (rest.exec(text)?.[0].length ?? 0) };
}

export function slotAt(source: SourceFile, offset: number): Slot | undefined {
  const span = typedSpan(source, offset);
  if (!span) return undefined;
  const { text, language } = source;
  const withToken = (token: string): string => applyTextEdits(text, [{ ...span, text: token }]);
  const after = text.slice(span.offset + span.length);
  const hasValue = /^[ \t]*:/.test(after);
  const marker = language === 'json' ? `"${MARKER}"` : MARKER;
  const mayBeKey =
    language === 'json'
      ? getLocation(withToken(marker), span.offset + 1).previousNode?.type === 'property'
      : /^[ \t]*(?:- +)*$/.test(text.slice(text.lastIndexOf('\n', span.offset - 1) + 1, span.offset));
  const comma = language === 'json' && !hasValue && /^\s*["{]/.test(after) ? ',' : '';
  const mended = new SourceFile(
    source.path,
    withToken(marker + (mayBeKey && !hasValue ? ': null' : '') + comma),
    language,
  );

  const { root } = parseSource(mended);
  const token = root && tokenAt(root, span.offset + 1);
  if (!root || token?.node.value !== MARKER) return undefined;
  const outer = token.path.slice(0, -1);
  const container = nodeAt(root, ...outer);
  const isBlock = !'{['.includes(mended.text.charAt(container?.offset ?? 0));
  const slot = { source, mended, root, span, hasValue, isBlock, comma };
  if (token.part === 'value') return { ...slot, valueAt: token.path };
  const standsAlone = isBlock && !hasValue && membersOf(container).length === 1;
  return { ...slot, keyIn: outer, valueAt: standsAlone ? outer : undefined };
}
