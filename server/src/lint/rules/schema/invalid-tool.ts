import { entriesOf, isObject, member } from '../../../base/json';
import { code } from '../../../base/text';
import { renameFix } from '../../fixes';
import type { Rule } from '../../rule';

export const invalidTool: Rule = {
  id: 'invalid-tool',
  severity: 'error',
  summary: 'A tool without a name, or with a field of the wrong type or under the wrong key.',
  *checkTool({ spec: { name, fields, envelope, parameters, schemaPath } }) {
    if (name === '') yield { path: ['name'], message: 'This tool needs a `name`, as text that is not empty.' };
    if (typeof (fields[envelope.descriptionKey] ?? '') !== 'string') {
      yield { path: ['description'], message: `${code(envelope.descriptionKey)} must be text.` };
    }
    const stray =
      parameters === undefined &&
      entriesOf(fields).find(([key, value]) => !/output|response/i.test(key) && isObject(member(value, 'properties')));
    if (stray) {
      const message = `${envelope.label} looks for the schema under ${code(schemaPath.join('.'))}, so this tool would have no parameters.`;
      yield {
        path: [stray[0]],
        part: 'key',
        message,
        fixes: schemaPath.length === 1 ? [renameFix([stray[0]], String(schemaPath[0]))] : [],
      };
    }
    if (typeof (fields.strict ?? true) !== 'boolean')
      yield { path: ['strict'], message: '`strict` must be true or false.' };
    for (const [key, value] of entriesOf(fields.annotations)) {
      if (key.endsWith('Hint') && typeof (value ?? true) !== 'boolean')
        yield { path: ['annotations', key], message: `${code(key)} must be true or false.` };
    }
    if (parameters !== undefined && !isObject(parameters)) {
      yield { path: ['parameters'], message: `${code(schemaPath.join('.'))} must be a JSON Schema object.` };
    }
  },
};
