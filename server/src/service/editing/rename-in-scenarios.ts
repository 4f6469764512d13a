import type { SourceFile } from '../../base/syntax/source';
import type { SyntaxNode } from '../../base/syntax/tree';
import { itemsAt } from './nodes';
import type { Respelling } from './respelling';
import { formulasIn } from './scenario-nodes';

const STRING = String.raw`(?:"[^"]*"|'[^']*')`;
/** `tool = "a"`, `tool in ["a", "b"]` and `"a" in calls.tool`. */
const TOOL_TEST = new RegExp(
  String.raw`\btool\s*(?:!?=|in)\s*(?:${STRING}|\[[^\]]*\])|${STRING}\s*(?:!?=|in)\s*(?:\w+\.)?tool\b`,
  'g',
);
/** Within a filter such as `calls[…]`, `args` are those of another call. */
const ARGUMENT = /(?<![\w$.]|\bcalls\s*\[[^\]]*)(?:\$\$\.)?args\.`?(\w+)/g;

/** A rule that asks for a call by a name that is gone would fail every conversation. */
export function renameToolInFormulas(respelling: Respelling, source: SourceFile, root: SyntaxNode | undefined): void {
  for (const { node } of formulasIn(root)) {
    if (typeof node.value !== 'string') continue;
    const offsets = [...node.value.matchAll(TOOL_TEST)].flatMap((test) =>
      [...test[0].matchAll(new RegExp(STRING, 'g'))]
        .filter(([literal]) => literal.slice(1, -1) === respelling.from)
        .map(({ index }) => test.index + index + 1),
    );
    respelling.inside(source, node, offsets);
  }
}

/** A tool's own parameter, in its `key` and where an expression can mean no other tool's. */
export function renameArgument(
  respelling: Respelling,
  source: SourceFile,
  root: SyntaxNode | undefined,
  tool: string,
): void {
  const { from, to } = respelling;
  for (const key of itemsAt(root, 'behaviour', tool, 'key')) respelling.token(source, key);
  // Such a name would be read as arithmetic or as a path. It is left to show as a path that matches nothing.
  if (/^\d|[.-]/.test(to)) return;
  for (const { node, tools } of formulasIn(root)) {
    if (typeof node.value !== 'string' || tools.length !== 1 || tools[0] !== tool) continue;
    const offsets = [...node.value.matchAll(ARGUMENT)]
      .filter(([, name]) => name === from)
      .map((use) => use.index + use[0].length - from.length);
    respelling.inside(source, node, offsets);
  }
}
