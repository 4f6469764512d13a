import { code } from '../../../base/text';
import { typeList } from '../../../base/schema/breach-words';
import { removeFix, renameFix } from '../../fixes';
import { TYPED_KEYWORDS } from '../../keywords';
import { at, type Rule } from '../../rule';
import { soundTypes } from '../../value-check';

const BOUND_ENDINGS: Record<string, string> = { string: 'Length', array: 'Items', number: 'imum', integer: 'imum' };

export const misplacedKeyword: Rule = {
  id: 'misplaced-keyword',
  severity: 'warning',
  summary: 'A keyword that does nothing for the type beside it.',
  *checkTool({ nodes }) {
    for (const node of nodes) {
      const types = soundTypes(node.schema);
      for (const keyword of types.length > 0 ? Object.keys(node.schema) : []) {
        const served = TYPED_KEYWORDS.get(keyword);
        if (!served || served.some((type) => types.includes(type))) continue;
        const path = at(node, keyword);
        const ending = BOUND_ENDINGS[types[0] ?? ''];
        const meant = ending && /^(min|max)/.test(keyword) ? keyword.slice(0, 3) + ending : undefined;
        const cure = meant
          ? `Did you mean ${code(meant)}?`
          : types.includes('array')
            ? 'Move it into `items`.'
            : 'Remove it, or change the type.';
        const fixes = [...(meant && !(meant in node.schema) ? [renameFix(path, meant)] : []), removeFix(path)];
        yield { path, part: 'key', message: `${code(keyword)} does nothing for ${typeList(types)}. ${cure}`, fixes };
      }
    }
  },
};
