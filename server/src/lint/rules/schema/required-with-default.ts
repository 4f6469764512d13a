import { itemsOf } from '../../../base/json';
import { code } from '../../../base/text';
import { removeFix } from '../../fixes';
import { at, type Rule } from '../../rule';

export const requiredWithDefault: Rule = {
  id: 'required-with-default',
  severity: 'info',
  summary: 'A required parameter with a default.',
  *checkTool({ nodes, profiles }) {
    // There, every parameter must be required.
    if (profiles.has('openai-strict')) return;
    for (const node of nodes) {
      const { name, parent, schema } = node;
      if (name === undefined || !parent || schema.default === undefined || schema.const !== undefined) continue;
      const index = itemsOf(parent.schema.required).indexOf(name);
      if (index < 0) continue;
      yield {
        path: at(node, 'default'),
        message: `${code(name)} is required, so its default never applies, and the model must always supply a value. Make it optional, or remove the default.`,
        fixes: [removeFix(at(parent, 'required', index), 'Make it optional'), removeFix(at(node, 'default'))],
      };
    }
  },
};
