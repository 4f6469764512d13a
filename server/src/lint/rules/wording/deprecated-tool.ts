import { code } from '../../../base/text';
import type { Rule } from '../../rule';
import { isDeprecated } from '../../../tools/deprecation';

export const deprecatedTool: Rule = {
  id: 'deprecated-tool',
  severity: 'info',
  summary: 'A deprecated tool that is still offered.',
  *checkTool({ spec }) {
    if (!isDeprecated(spec)) return;
    yield {
      path: ['description'],
      message: `${code(spec.name)} is deprecated but still offered, so it costs tokens and a model may still choose it. Leave it out of the list.`,
    };
  },
};
