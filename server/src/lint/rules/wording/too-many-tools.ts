import { plural } from '../../../base/text';
import type { Rule } from '../../rule';

const MAX_ADVISED = 20;

export const tooManyTools: Rule = {
  id: 'too-many-tools',
  severity: 'info',
  summary: `More than ${MAX_ADVISED} tools offered together.`,
  *checkToolset(tools) {
    if (tools.length <= MAX_ADVISED) return;
    const offered = tools.filter(({ spec }) => spec.fields.defer_loading !== true).length;
    if (offered <= MAX_ADVISED) return;
    yield {
      path: [],
      message: `${plural(offered, 'tool')} are offered together. Models choose less well among more than ${MAX_ADVISED}: merge some, or offer only those that a task needs.`,
    };
  },
};
