import { code } from '../../../base/text';
import type { Rule } from '../../rule';
import { handledIn, withHandler } from './handled';

export const undispatchedTool: Rule = {
  id: 'undispatched-tool',
  severity: 'warning',
  summary: 'A listed tool that the dispatching code has no branch for.',
  *checkToolset(tools) {
    for (const handled of handledIn(tools)) {
      const [{ spec }, { undispatched }] = handled;
      if (!undispatched) continue;
      yield withHandler(handled, undispatched, 'Where the other tools are dispatched', (where) => ({
        path: ['name'],
        message: `${code(spec.name)} is listed, but the code that dispatches calls (${where}) has no branch for it, so every call fails. Add one or stop listing it.`,
      }));
    }
  },
};
