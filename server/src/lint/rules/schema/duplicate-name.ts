import { groupBy } from '../../../base/collections';
import type { Json } from '../../../base/json';
import { memberOf, type SyntaxNode } from '../../../base/syntax/tree';
import { code } from '../../../base/text';
import type { Tool } from '../../../tools/toolset';
import type { Rule } from '../../rule';

/** The name of the OpenAI namespace that a tool is in. A call gives that too. */
function namespaceOf({ list, path }: Tool): Json | undefined {
  if (path.length < list.path.length + 3 || path.at(-2) !== 'tools') return undefined;
  const steps = [...path.slice(0, -2), 'name'];
  return steps.reduce<SyntaxNode | undefined>((node, step) => memberOf(node, step)?.value, list.root)?.value;
}

export const duplicateName: Rule = {
  id: 'duplicate-name',
  severity: 'error',
  summary: 'Two tools of one name.',
  *checkToolset(tools) {
    for (const [name, namesakes] of groupBy(tools, ({ spec }) => spec.name)) {
      if (name === '' || namesakes.length === 1) continue;
      for (const [first, ...others] of groupBy(namesakes, namespaceOf).values())
        for (const tool of others)
          yield {
            tool,
            path: ['name'],
            message: `Another tool is also named ${code(name)}, so a call cannot say which one it means. Rename one.`,
            related: first && { tool: first, path: ['name'], message: 'The other tool' },
          };
    }
  },
};
