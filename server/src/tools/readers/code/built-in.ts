import type { Node } from '@vscode/tree-sitter-wasm';
import type { Span } from '../../../base/syntax/source';

const TOOL_LIST = /tools["']?\s*(?::[^=\n]*=|[:=])\s*$/i;
const unquoted = (node: Node | null | undefined): string | undefined => node?.text.replace(/^["'`]|["'`]$/g, '');

/** An entry is named by its `name` or `type`, or by its only key, as Gemini's are. */
function nameOf(entry: Node): string | undefined {
  const members = new Map(
    entry.namedChildren.flatMap((pair) =>
      pair?.type === 'pair'
        ? [[unquoted(pair.childForFieldName('key')), pair.childForFieldName('value')] as const]
        : [],
    ),
  );
  const textAt = (key: string): string | undefined => /^["']([^"']*)["']/.exec(members.get(key)?.text ?? '')?.[1];
  const type = textAt('type');
  if (type !== undefined) return type === 'function' ? undefined : (textAt('name') ?? type);
  const [key, value] = [...members][0] ?? [];
  return members.size === 1 && value?.text.startsWith('{') && !/^(?:function|toolSpec)$/.test(key ?? '')
    ? key
    : undefined;
}

/** The names of the objects that are no function tools, in lists that hold one of `tools` or are named for tools. */
export function builtInTools(root: Node, text: string, tools: readonly Span[]): string[] {
  const starts = new Set(tools.map(({ offset }) => offset));
  return root.descendantsOfType(['array', 'list']).flatMap((list) => {
    if (!list) return [];
    const entries = list.namedChildren.flatMap((entry) => entry ?? []);
    const isToolList =
      entries.some(({ startIndex }) => starts.has(startIndex)) ||
      TOOL_LIST.test(text.slice(Math.max(0, list.startIndex - 120), list.startIndex));
    if (!isToolList) return [];
    return entries.flatMap((entry) => (starts.has(entry.startIndex) ? [] : (nameOf(entry) ?? [])));
  });
}
