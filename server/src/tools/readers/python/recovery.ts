import type { Node } from '@vscode/tree-sitter-wasm';

const MAX_BROKEN_PARTS = 20;
const PART_START = /^(?:[ \t]*(?:@|(?:async +)?def |class \w+ *[(:])|[A-Za-z_]\w* = )/gm;

/** The offsets at which a definition starts, with its decorators, or an assignment of the module. */
function partStarts(text: string): number[] {
  const starts = [0];
  let decorating = false;
  for (const { 0: keyword, index } of text.matchAll(PART_START)) {
    const followsGap = /\n\s*\n$/.test(text.slice(Math.max(0, index - 80), index));
    if (index > 0 && (!decorating || followsGap)) starts.push(index);
    decorating = keyword.endsWith('@');
  }
  return starts;
}

/**
 * An open bracket or quote swallows what follows it, so each broken definition is parsed apart. Returns their trees,
 * then that of all the rest. Each keeps the offsets of the text. Undefined if too much is broken for that to help.
 */
export function parseApart(text: string, parse: (part: string) => Node): Node[] | undefined {
  const starts = partStarts(text);
  const broken: [number, number][] = [];
  for (let first = 0; first < starts.length;) {
    const start = starts[first] ?? 0;
    // A line of a long string may look like the start of a definition.
    const count = [1, 2, 3].find((each) => !parse(text.slice(start, starts[first + each])).hasError);
    if (!count && broken.push([start, starts[first + 1] ?? text.length]) > MAX_BROKEN_PARTS) return undefined;
    first += count ?? 1;
  }
  const blank = (part: string): string => part.replaceAll(/./g, ' ');
  const rest = broken.reduce(
    (kept, [start, end]) => kept.slice(0, start) + blank(kept.slice(start, end)) + kept.slice(end),
    text,
  );
  return [...broken.map(([start, end]) => parse('\n'.repeat(start) + text.slice(start, end))), parse(rest)];
}
