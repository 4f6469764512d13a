import { code } from '../../../base/text';
import type { Path } from '../../../base/json';
import type { SyntaxNode } from '../../../base/syntax/tree';
import type { Tool, ToolPath, ToolSpec } from '../../../tools/toolset';
import type { Rule } from '../../rule';

/** `path` is a stack that is reused, since this visits every node of every tool. */
function repeatedKeys({ type, children = [] }: SyntaxNode, path: (string | number)[], found: Path[]): Path[] {
  const seen = type === 'object' && children.length > 1 ? new Set<string | number>() : undefined;
  children.forEach((child, index) => {
    const name = type === 'object' ? (child.children?.[0]?.value as string) : index;
    const value = type === 'object' ? child.children?.[1] : child;
    path.push(name);
    if (seen?.has(name)) found.push([...path]);
    seen?.add(name);
    if (value?.children) repeatedKeys(value, path, found);
    path.pop();
  });
  return found;
}

/** A key that an envelope names otherwise, such as `input_schema`, leads to the same node under its own name. */
function inTool({ envelope: { body }, schemaPath }: ToolSpec, path: Path): ToolPath {
  const inBody = path.slice(body.length);
  return schemaPath.every((key, index) => inBody[index] === key)
    ? ['parameters', ...inBody.slice(schemaPath.length)]
    : inBody;
}

/** Values have lost their duplicates, so this reads the syntax, once for each version of a tool. */
const known = new WeakMap<ToolSpec, Path[]>();

function duplicatesOf({ spec, node }: Tool): Path[] {
  if (node.parsed) return [];
  const paths = known.get(spec) ?? repeatedKeys(node, [], []);
  known.set(spec, paths);
  return paths;
}

export const duplicateKey: Rule = {
  id: 'duplicate-key',
  severity: 'warning',
  summary: 'A key that stands twice in one object.',
  *checkToolset(tools) {
    for (const tool of tools) {
      for (const path of duplicatesOf(tool)) {
        yield {
          tool,
          path: inTool(tool.spec, path),
          part: 'key',
          message: `${code(path.at(-1) ?? '')} stands twice in this object, and only this one counts. Remove or rename one.`,
        };
      }
    }
  },
};
