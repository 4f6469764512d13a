import { code } from '../../../base/text';
import { setFix } from '../../fixes';
import { at, type Rule } from '../../rule';

const WHOLE = /(^|_)(id|count|index|page|line|offset|page_size)$|._number$/;

export const looseNumber: Rule = {
  id: 'loose-number',
  severity: 'hint',
  summary: 'A count or id that admits fractions.',
  *checkTool({ nodes }) {
    for (const node of nodes) {
      const { name, schema } = node;
      if (
        name === undefined ||
        schema.type !== 'number' ||
        !WHOLE.test(name.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toLowerCase())
      )
        continue;
      yield {
        path: at(node, 'type'),
        message: `${code(name)} looks like a whole number, and its type admits 1.5.`,
        fixes: [setFix(at(node, 'type'), 'integer')],
      };
    }
  },
};
