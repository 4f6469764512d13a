import { code } from '../../../base/text';
import type { Rule } from '../../rule';
import { rivalriesOf } from '../../text/likeness';

export const confusableTools: Rule = {
  id: 'confusable-tools',
  severity: 'warning',
  summary: 'Two tools that a model cannot tell apart.',
  *checkToolset(tools) {
    for (const { degree, tool, rival, reason } of rivalriesOf(tools)) {
      if (degree !== 'confusable') continue;
      // Like tools in code are mostly alternatives, of which an agent is given one. Equal text is a slip.
      const mayBeAlternatives = tool.code !== undefined && tool.spec.description !== rival.spec.description;
      yield {
        tool,
        path: ['description'],
        message: `A model cannot tell ${code(tool.spec.name)} from ${code(rival.spec.name)}: ${reason}. Say when to use each.`,
        related: { tool: rival, path: ['description'], message: `The description of ${rival.spec.name}` },
        ...(mayBeAlternatives && { severity: 'info' }),
      };
    }
  },
};
