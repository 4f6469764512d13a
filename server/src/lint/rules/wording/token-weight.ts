import { code, plural } from '../../../base/text';
import { tokensOf } from '../../../tools/tokens';
import type { Rule } from '../../rule';

const HEAVY_TOOL = 1500;
const HEAVY_LIST = 10_000;

export const tokenWeight: Rule = {
  id: 'token-weight',
  severity: 'info',
  summary: 'A tool or list that takes many tokens of every request.',
  *checkToolset(tools) {
    let total = 0;
    for (const tool of tools) {
      if (tool.spec.fields.defer_loading === true) continue;
      const tokens = tokensOf(tool.spec);
      total += tokens;
      if (tokens > HEAVY_TOOL)
        yield {
          tool,
          path: ['name'],
          message: `${code(tool.spec.name)} takes about ${plural(tokens, 'token')} of every request. Shorten its text, or drop rare parameters.`,
        };
    }
    if (total > HEAVY_LIST)
      yield {
        path: [],
        message: `These tools take about ${plural(total, 'token')} of every request. Shorten them, or offer only those that a task needs.`,
      };
  },
};
