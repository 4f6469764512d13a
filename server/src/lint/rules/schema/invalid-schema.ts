import { isObject, type JsonObject } from '../../../base/json';
import { declaredDialect } from '../../../base/schema/dialects';
import type { Rule } from '../../rule';
import { schemaFaults } from '../../schema-faults';
import { schemaFixes } from '../../schema-fixes';

export const invalidSchema: Rule = {
  id: 'invalid-schema',
  severity: 'error',
  summary: 'A schema that is not valid JSON Schema in its dialect.',
  *checkTool({ spec: { envelope, fields }, schema }) {
    const schemas: [string, JsonObject][] = [['parameters', schema]];
    if (isObject(fields.outputSchema)) schemas.push(['outputSchema', fields.outputSchema]);
    for (const [field, root] of schemas) {
      const dialect = declaredDialect(root) ?? (envelope.id === 'vscode' ? 'draft-07' : '2020-12');
      for (const { path, message } of schemaFaults(root, dialect))
        yield { path: [field, ...path], message, fixes: schemaFixes(root, path, field) };
    }
  },
};
