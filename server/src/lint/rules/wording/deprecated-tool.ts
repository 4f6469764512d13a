import { member } from '../../../base/json';
import { code } from '../../../base/text';
import type { Rule } from '../../rule';
import { saysDeprecated } from '../../../base/words/deprecated';

export const deprecatedTool: Rule = {
  id: 'deprecated-tool',
  severity: 'warning',
  summary: 'A deprecated tool that is still offered.',
  *checkTool({ spec, schema }) {
    const isMarked = [spec.fields, spec.fields.annotations, schema].some((each) => member(each, 'deprecated') === true);
    if (!isMarked && !saysDeprecated(spec.description)) return;
    yield {
      path: ['description'],
      message: `${code(spec.name)} is deprecated but still offered, so it costs tokens and a model may still choose it. Leave it out of the list.`,
    };
  },
};
