import { literal } from '../../../base/text';
import { at, type Rule } from '../../rule';
import { whyRefused } from '../../value-check';

export const invalidDefault: Rule = {
  id: 'invalid-default',
  severity: 'warning',
  summary: 'A default that fails its own schema.',
  *checkTool({ schema, nodes }) {
    for (const node of nodes) {
      const value = node.schema.default;
      const reason = value !== undefined && whyRefused(schema, node, value);
      if (!reason) continue;
      yield {
        path: at(node, 'default'),
        message: `The default ${literal(value)} fails its own schema: ${reason}. A model that copies it makes an invalid call.`,
        // Generators write this for every optional Python argument.
        ...(value === null && { severity: 'info' }),
      };
    }
  },
};
