import { tableOf } from '../../../base/collections';
import { isObject, type Json, type JsonObject } from '../../../base/json';
import { code, likelyMeant } from '../../../base/text';
import { typesOf } from '../../../base/schema/schema';
import { renameFix } from '../../fixes';
import { KEYWORDS } from '../../keywords';
import { at, type Rule } from '../../rule';

/** What other schema languages call JSON Schema's keywords. */
const ALIASES = tableOf({
  'choices options values enums allowedvalues': 'enum',
  'desc doc help': 'description',
  'regex regexp': 'pattern',
  defaultvalue: 'default',
  'props fields': 'properties',
  'min minvalue ge gte': 'minimum',
  'max maxvalue le lte': 'maximum',
  gt: 'exclusiveMinimum',
  lt: 'exclusiveMaximum',
  unique: 'uniqueItems',
});

function intendedKeyword(written: string, schema: JsonObject): string | undefined {
  const alias = ALIASES.get(written.toLowerCase().replaceAll('_', ''));
  const size = { string: 'Length', array: 'Items' }[typesOf(schema)[0] ?? ''];
  if (size && (alias === 'minimum' || alias === 'maximum')) return alias.slice(0, 3) + size;
  return alias ?? likelyMeant(written, [...KEYWORDS]);
}

const looksLikeSchema = (value: Json | undefined): boolean => isObject(value) && typeof value.type === 'string';

export const unknownKeyword: Rule = {
  id: 'unknown-keyword',
  severity: 'warning',
  summary: 'A misspelt keyword, which validators ignore.',
  *checkTool({ nodes, profiles }) {
    // Gemini rejects every keyword that it does not know, and that is reported.
    if (profiles.has('gemini-subset')) return;
    for (const node of nodes) {
      const { schema } = node;
      for (const key of Object.keys(schema)) {
        if (KEYWORDS.has(key) || key.startsWith('x-')) continue;
        const path = at(node, key);
        const meant = intendedKeyword(key, schema);
        if (meant !== undefined && !(meant in schema)) {
          yield {
            path,
            part: 'key',
            message: `${code(key)} is not a keyword, so it is ignored. Did you mean ${code(meant)}?`,
            fixes: [renameFix(path, meant)],
          };
        } else if (looksLikeSchema(schema[key])) {
          yield {
            path,
            part: 'key',
            message: `${code(key)} is not a keyword, so it is ignored. If it is a parameter, move it into \`properties\`.`,
          };
        } else if (key === 'optional') {
          yield {
            path,
            part: 'key',
            severity: 'hint',
            message: '`optional` is not a keyword. A parameter is optional unless `required` lists it.',
          };
        }
      }
    }
  },
};
