import { code } from '../../../base/text';
import type { Rule } from '../../rule';
import { rivalriesOf } from '../../text/likeness';

export const overlappingTools: Rule = {
  id: 'overlapping-tools',
  severity: 'info',
  summary: 'Two tools that do much the same, with no word on which to choose.',
  *checkToolset(tools) {
    for (const { degree, tool, rival, reason } of rivalriesOf(tools)) {
      if (degree !== 'overlapping') continue;
      yield {
        tool,
        path: ['description'],
        message: `${code(tool.spec.name)} overlaps with ${code(rival.spec.name)}: ${reason}. Say when to prefer each, or merge them.`,
        related: { tool: rival, path: ['description'], message: `The description of ${rival.spec.name}` },
      };
    }
  },
};
