import type { Node } from '@vscode/tree-sitter-wasm';
import { escapeRegExp } from '../../../base/text';
import type { Token } from '../code/extraction';
import { childNodes, descendantsOf, field } from '../code/nodes';

// What the grammars of all languages spell alike.

export const BLOCK = /^(?:statement_block|block)$/;
export const THROW = /^(?:throw|raise)_statement$/;
const ERROR_RESULT =
  /\bis_?error["']?\s*[:=]\s*true\b|^return (?:new )?[\w.]*(?:error|fail|never|unreachable)\w*\(|^return \{\s*["']?(?:error["']?:\s*(?:f?["'`]|str\()|(?:success|ok)["']?:\s*false)/i;
const COMPLAINT =
  /["'`]\W{0,3}(?:error\b[: ]|failed\b|(?:unknown|unsupported|invalid|unrecogni[sz]ed) \S)|\w'? (?:must be|(?:is )?not (?:supported|found|implemented|recogni[sz]ed))\b/i;
/** Calls that only wrap or show a result. */
const IDLE =
  /^(?:Promise\.resolve|JSON\.stringify|json\.dumps|str|String|print|(?:console|logg\w+)\.\w+|[\w.]*TextContent)$/;

export const holds = (outer: Node, inner: Node): boolean =>
  outer.tree === inner.tree && outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;

export function wordPattern(word: string): RegExp {
  return new RegExp(String.raw`(?<![\w$])${escapeRegExp(word)}(?![\w$])`, 'g');
}

/** The nodes that spell a word. Searching the text is far quicker than walking the tree. */
export function wordsIn(scope: Node, word: string): Node[] {
  return [...scope.text.matchAll(wordPattern(word))].flatMap(({ index }) => {
    const start = scope.startIndex + index;
    const node = scope.descendantForIndex(start, start + word.length);
    return node?.type.includes('identifier') ? [node] : [];
  });
}

export function nodeAt(root: Node, { offset, length }: Token): Node | undefined {
  const node = root.namedDescendantForIndex(offset, offset + length);
  return node?.startIndex === offset && node.endIndex === offset + length ? node : undefined;
}

export function statementsOf(body: Node | undefined): Node[] {
  return !body ? [] : BLOCK.test(body.type) ? childNodes(body) : [body];
}

/** The blocks that catch what a `try` throws. */
export function catchesOf(statement: Node): Node[] {
  return childNodes(statement).flatMap((clause) =>
    /^(?:catch|except)_/.test(clause.type) ? childNodes(clause).slice(-1) : [],
  );
}

/** Whether a statement throws, or returns what reads as an error. */
export function refuses(statement: Node | undefined): boolean {
  if (!statement) return false;
  if (BLOCK.test(statement.type)) return refuses(childNodes(statement).at(-1));
  if (THROW.test(statement.type)) return true;
  if (statement.type === 'expression_statement') return /^assert_?(?:never|unreachable)\b/i.test(statement.text);
  const { text } = statement;
  if (statement.type !== 'return_statement' || /\bawait\b/.test(text)) return false;
  // A complaint that is one of two outcomes is no refusal.
  return ERROR_RESULT.test(text) || (COMPLAINT.test(text) && !/ (?:\?\??|\|\||else) |[)\]] or /.test(text));
}

/** A function that only stands in for one: it calls nothing that does any work, or only throws. */
export function isStub(body: Node[]): boolean {
  return body
    .filter(({ type }) => !THROW.test(type))
    .flatMap((statement) => descendantsOf(statement, ['call', 'call_expression', 'new_expression']))
    .every((call) => IDLE.test(field(call, 'function')?.text ?? ''));
}

export const bodyOf = (definition: Node): Node[] =>
  definition.parent ? statementsOf(field(definition, 'body')) : childNodes(definition);

/** Whether code adds to the table that an expression names, as it does to a registry. */
export function isExtended(table: Node, texts: string[]): boolean {
  const name = /^[\w$.]+$/.test(table.text) ? table.text.split('.').at(-1) : undefined;
  if (name === undefined) return false;
  const change = String.raw`(?:\[[^\]\n]*\]\s*=(?!=)|\.(?:add|set|setdefault|update|append|extend|push)\()`;
  return texts.some((text) => new RegExp(wordPattern(name).source + change).test(text));
}
