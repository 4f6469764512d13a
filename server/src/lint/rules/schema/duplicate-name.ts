import { code } from '../../../base/text';
import type { Tool } from '../../../tools/toolset';
import type { Rule } from '../../rule';

/** Code may offer one tool in two places, or register one of two variants. It is never sure that both are sent. */
function areAlternatives(first: Tool, second: Tool): boolean {
  const { source } = first.list;
  const between =
    source === second.list.source ? source.text.slice(first.node.offset + first.node.length, second.node.offset) : '';
  return /\b(?:else|elif)\b/.test(between) || (first.spec.description ?? '') === second.spec.description;
}

export const duplicateName: Rule = {
  id: 'duplicate-name',
  severity: 'error',
  summary: 'Two tools of one name.',
  *checkToolset(tools) {
    const firsts = new Map<string, Tool>();
    for (const tool of tools) {
      const { name } = tool.spec;
      const first = firsts.get(name);
      if (!first) firsts.set(name, tool);
      else if (name !== '') {
        yield {
          tool,
          path: ['name'],
          ...(tool.code && { severity: areAlternatives(first, tool) ? 'info' : 'warning' }),
          message: `Another tool is also named ${code(name)}, so a call cannot say which one it means. Rename one.`,
          related: { tool: first, path: ['name'], message: 'The other tool' },
        };
      }
    }
  },
};
