import type { Node } from '@vscode/tree-sitter-wasm';
import type { Json } from '../../../base/json';
import { insert } from '../../../base/syntax/edit';
import type { Origin, Token } from '../code/extraction';
import { childNodes, tokenOfNode } from './nodes';
import type { Site } from './values';

type Setter = Origin['set'];
export type Adder = Origin['add'];

const CHAINABLE = new Set(['call_expression', 'identifier', 'member_expression', 'parenthesized_expression']);

// What is returned here outlives the syntax tree, so each function takes what it needs from the node at once.

export const tokenOfSite = ({ node, source }: Site): Token => tokenOfNode(node, source);

/** The quote of the last string before this place, or else of the next. */
function quoteNear(text: string, offset: number): string {
  const before = /(['"])(?:[,;)\]][^'"]*|\s*)$/.exec(text.slice(Math.max(0, offset - 2000), offset));
  return before?.[1] ?? /['"]/.exec(text.slice(offset))?.[0] ?? "'";
}

function spelled(value: Json, quote: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => spelled(item, quote)).join(', ')}]`;
  if (typeof value !== 'string') return JSON.stringify(value);
  const escaped = JSON.stringify(value)
    .slice(1, -1)
    .replace(/\\.|['`]|\$\{/g, (found) => {
      if (found === '\\"' && quote !== '"') return '"';
      if (found === '\\n' && quote === '`') return '\n';
      return found === quote || (found === '${' && quote === '`') ? `\\${found}` : found;
    });
  return quote + escaped + quote;
}

function isPlainLiteral(node: Node): boolean {
  if (node.type === 'template_string') return childNodes(node).every(({ type }) => type !== 'template_substitution');
  return ['string', 'number', 'true', 'false'].includes(node.type);
}

export function setter(site: Site): Setter {
  if (!isPlainLiteral(site.node)) return undefined;
  const { source, offset, length } = tokenOfSite(site);
  const quote = /^['"`]/.exec(source.text.charAt(offset))?.[0];
  return (value) => [{ offset, length, text: spelled(value, quote ?? quoteNear(source.text, offset)) }];
}

/** Adds a call such as `.describe(…)` to a schema. */
export function chainedDescriber({ node, source }: Site, method: string): Adder {
  const isShorthand = node.type === 'shorthand_property_identifier';
  if (node.hasError || (!isShorthand && !CHAINABLE.has(node.type))) return undefined;
  const [end, lead] = [node.endIndex, isShorthand ? `: ${node.text}` : ''];
  return (key, value) =>
    key === 'description'
      ? [insert(end, `${lead}.${method}(${spelled(value, quoteNear(source.text, end))})`)]
      : undefined;
}

/** Adds a property to an object literal: after the member `after`, or else after the last. */
export function propertyAdder({ node, source: { text } }: Site, after?: Node): Adder {
  if (node.type !== 'object' || node.hasError) return undefined;
  const members = childNodes(node);
  const last = members.find(({ startIndex }) => startIndex === after?.startIndex) ?? members.at(-1);
  const end = last?.endIndex ?? node.startIndex + 1;
  const gap = last && (/\r?\n[ \t]*$/.exec(text.slice(node.startIndex, last.startIndex))?.[0] ?? ' ');
  const quotesKeys = /^['"]/.test(last?.text ?? '');
  return (key, value) => {
    const quote = quoteNear(text, end);
    const property = `${quotesKeys || !/^[a-z_$][\w$]*$/i.test(key) ? spelled(key, quote) : key}: ${spelled(value, quote)}`;
    return [insert(end, gap ? `,${gap}${property}` : ` ${property} `)];
  };
}

/** Adds the description to `server.tool(name, …)`. */
export function argumentAdder({ node, source }: Site): Adder {
  const end = node.endIndex;
  return (key, value) =>
    key === 'description' ? [insert(end, `, ${spelled(value, quoteNear(source.text, end))}`)] : undefined;
}
