import { code } from '../../../base/text';
import { describeFix } from '../../fixes';
import type { Rule } from '../../rule';

export const missingDescription: Rule = {
  id: 'missing-description',
  severity: 'warning',
  summary: 'A tool without a description.',
  *checkTool({ spec: { name, fields, envelope } }) {
    const written = fields[envelope.descriptionKey] ?? '';
    if (name === '' || typeof written !== 'string' || written.trim() !== '') return;
    yield {
      path: ['description'],
      fixes: [describeFix(['description'])],
      message: `${code(name)} has no description. Say what it does and when to use it: models choose tools by this text.`,
    };
  },
};
