import { memoize } from '../../base/collections';
import type { SourceFile } from '../../base/syntax/source';
import { blocksAround } from './blocks';
import { beside, pieceAt, piecesOf, textAfter, textBefore, type Piece } from './scanner';

/** An attribute, annotation or decorator that makes a function a tool. */
const ATTRIBUTE =
  /(?:^[ \t]*(?:@|#\[)(?:\w+(?:\.|::))*|[[,][ \t]*(?=McpServerTool|KernelFunction))(?:(?:Mcp|mcp_)?(?:Server)?[Tt]ool|KernelFunction)(?=[ \t]*[(\],\r\n])/gm;
/** A call, a struct or a base class that is named after a tool, unless it only uses one. */
const MAKER =
  /(?:[Tt]ool(?:Def(?:inition)?|Spec(?:ification)?|Param|Info|Base|WithRawSchema)?|FunctionDe(?:finition|claration)(?:Param)?)(?:(?:\.|::)(?:new|[bB]uilder|[cC]reate|define))?(?:<[\w, ]{1,80}>)?(?:\(|\s{0,20}\{|(?<=\bclass \w{1,80}\([\w., ]{1,120})\):)/g;
const USES_ONE = /^(?:call|invoke|exec|run|use|get|find|has|is|remove|delete|handle|list|log|render|format|mock)/i;
const MAKES_ONE = /^(?:[A-Z]|tool|new|add|register|define|create|make|build|function)/;
export const FOR_MODELS =
  /mcp|model_?context_?protocol|openai|anthropic|genai|gemini|ollama|bedrock|lang(?:chain|graph)|semantickernel|\b(?:ai|llms?|agents?)\b|input_?schema|json_?schema/i;
/** Code that offers tools, which may be defined in any other file. */
const SERVES =
  /setRequestHandler\(\s*(?:ListTools|["']tools\/list)|@\w+\.list_tools\(|\.(?:[aA]dd_?[tT]ools?|[rR]egister_?[tT]ool|WithTools\w*)[(<]/g;
/** How many pieces after its head a definition has given its description. */
const REACH = 40;

/** The words at which a pattern matches, outside comments and literals. */
function wordsAt(source: SourceFile, pattern: RegExp): Piece[] {
  return [...source.text.matchAll(pattern)].flatMap(({ 0: found, index }) => {
    const at = index + Math.max(0, found.search(/[tT]ool|Function/));
    const piece = pieceAt(source, at);
    return piece?.kind === 'word' && at < piece.offset + piece.length ? piece : [];
  });
}

const attributesIn = memoize((source: SourceFile) => new Set(wordsAt(source, ATTRIBUTE)));
const makersIn = memoize((source: SourceFile) =>
  wordsAt(source, MAKER).filter(
    (piece) => !USES_ONE.test(piece.value) && !/\b(?:func|fn|def|function|interface|struct) $/.test(textBefore(piece)),
  ),
);

/** The words with which a definition of a tool may start. */
export const headsIn = memoize((source: SourceFile) => new Set([...attributesIn(source), ...makersIn(source)]));

export function isAttribute(head: Piece): boolean {
  return attributesIn(head.source).has(head);
}

/** A client that passes on the tools of others writes no description itself. */
function isDescribed(head: Piece): boolean {
  const [block] = blocksAround(head);
  const first = head.index + (/^(?:\.|::)/.test(textAfter(head)) ? 2 : 1);
  const following = piecesOf(head.source).slice(first, Math.min(first + REACH, (block?.last ?? 0) + 1));
  const isNamedFirst = following[0]?.kind === 'literal' && /^[\w.-]+$/.test(following[0].value);
  // Neither `SearchTool()` nor `checkTool(spec)` defines one.
  if (textAfter(head).startsWith('()') || !(isNamedFirst || MAKES_ONE.test(head.value))) return false;
  return following.some((piece, at) => {
    if (piece.kind !== 'literal' || !/\S\s+\S+\s+\S|[^ -\u2e7f\s]{4}/.test(piece.value)) return false;
    return (
      (isNamedFirst && at === 1) || [1, 2, 3].some((back) => /description$/i.test(beside(piece, -back)?.value ?? ''))
    );
  });
}

/** Where a file seems to define its first tool. Few files get as far as being scanned. */
export function firstDefinition(source: SourceFile): Piece | undefined {
  if (!/[tT]ool|FunctionDe|KernelFunction/.test(source.text) || !FOR_MODELS.test(source.text)) return undefined;
  return [...attributesIn(source)][0] ?? makersIn(source).find(isDescribed);
}

export function firstOffer(source: SourceFile): Piece | undefined {
  return FOR_MODELS.test(source.text) ? wordsAt(source, SERVES)[0] : undefined;
}
