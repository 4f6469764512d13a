import { memoize } from '../base/collections';
import type { TextEdit } from '../base/syntax/edit';
import type { SourceFile } from '../base/syntax/source';
import { locate, type Place } from '../tools/locate';
import type { Tool, ToolPath } from '../tools/toolset';

const DIRECTIVE = 'toolgauge-ignore';
const COMMENT = new RegExp(String.raw`(?:\/\/|\/\*|#)\s*${DIRECTIVE}(?![\w-]):?(.*?)(?:--|\*\/|$)`, 'gm');

/** By line, the rules that a comment there or just above suppresses. An empty list is all of them. */
const directivesOf = memoize((source: SourceFile): Map<number, string[][]> => {
  const byLine = new Map<number, string[][]>();
  const matches = source.text.includes(DIRECTIVE) ? [...source.text.matchAll(COMMENT)] : [];
  const commentLines = new Set<number>();
  for (const match of matches.reverse()) {
    const { line, character } = source.rangeOf({ offset: match.index, length: 0 }).start;
    const standsAlone = source.text.slice(match.index - character, match.index).trim() === '';
    // Comments that stand above one another all speak of the first line of code below them.
    let target = standsAlone ? line + 1 : line;
    while (standsAlone && commentLines.has(target)) target++;
    if (standsAlone) commentLines.add(line);
    byLine.set(target, [...(byLine.get(target) ?? []), match[1]?.split(/[\s,]+/).filter(Boolean) ?? []]);
  }
  return byLine;
});

type Anchor = Pick<Place, 'source' | 'span'>;

/** The parameters that enclose a place, from the innermost, and then the tool. */
function anchorsOf(tool: Tool, path: ToolPath): Anchor[] {
  const parameters = path.flatMap((key, index) =>
    key === 'properties' && index + 1 < path.length ? [path.slice(0, index + 2)] : [],
  );
  const definition = tool.code?.origins.get('')?.value ?? tool.found?.whole;
  return [
    ...parameters.reverse().map((each) => locate(tool, each, 'key')),
    ...(definition ? [{ source: definition.source, span: definition }] : []),
    { source: tool.list.source, span: tool.node },
  ];
}

/** A comment counts on or above the line of the finding, of a parameter that holds it, or of its tool's start. */
export function isIgnoredByComment(rule: string, place: Anchor, tool: Tool | undefined, path: ToolPath): boolean {
  if (directivesOf(place.source).size === 0 && (!tool || directivesOf(tool.list.source).size === 0)) return false;
  return [place, ...(tool ? anchorsOf(tool, path) : [])].some(({ source, span }) =>
    directivesOf(source)
      .get(source.rangeOf(span).start.line)
      ?.some((rules) => rules.length === 0 || rules.includes(rule)),
  );
}

/** A comment above the parameter or the tool. Neither starts inside a string, as the finding itself may. */
export function ignoreComment(rule: string, tool: Tool, path: ToolPath): [SourceFile, TextEdit[]] | undefined {
  const [{ source, span } = { source: tool.list.source, span: tool.node }] = anchorsOf(tool, path);
  const lineStart = source.text.lastIndexOf('\n', span.offset - 1) + 1;
  const before = source.text.slice(lineStart, span.offset);
  if (/`|"""|'''/.test(before) || /\\\r?\n$/.test(source.text.slice(Math.max(0, lineStart - 3), lineStart)))
    return undefined;
  const lineBreak = source.text.includes('\r\n') ? '\r\n' : '\n';
  const text = `${/^[ \t]*/.exec(before)?.[0] ?? ''}${source.language === 'python' ? '#' : '//'} ${DIRECTIVE} ${rule}${lineBreak}`;
  return [source, [{ offset: lineStart, length: 0, text }]];
}
