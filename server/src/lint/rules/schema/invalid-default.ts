import { tryParseJson } from '../../../base/json';
import { literal } from '../../../base/text';
import { automatic, removeFix, setFix } from '../../fixes';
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
      const path = at(node, 'default');
      const retyped = typeof value === 'string' ? tryParseJson(value) : JSON.stringify(value);
      const isMistyped =
        retyped !== undefined &&
        typeof retyped !== 'object' &&
        typeof value !== 'object' &&
        !whyRefused(schema, node, retyped);
      // A number as the file spells it, 01234 or 1.10, is not always the number as we hold it.
      const isSameText = typeof value === 'boolean' || JSON.stringify(retyped) === value;
      yield {
        path,
        fixes: [...(isMistyped ? [automatic(setFix(path, retyped), isSameText)] : []), removeFix(path)],
        message: `The default ${literal(value)} fails its own schema: ${reason}. A model that copies it makes an invalid call.`,
        // Generators write this for every optional Python argument.
        ...(value === null && { severity: 'info' }),
      };
    }
  },
};
