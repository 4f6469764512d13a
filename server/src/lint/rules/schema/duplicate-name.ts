import { code } from '../../../base/text';
import type { Tool } from '../../../toolset/toolset';
import type { Rule } from '../../rule';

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
          // Code may register only one of them, depending on its settings.
          ...(tool.code && { severity: 'warning' }),
          message: `Another tool is also named ${code(name)}, so a call cannot say which one it means. Rename one.`,
          related: { tool: first, path: ['name'], message: 'The other tool' },
        };
      }
    }
  },
};
