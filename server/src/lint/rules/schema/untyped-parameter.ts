import { code } from '../../../base/text';
import { COMBINATORS } from '../../../base/schema/schema';
import { proseOf } from '../../../base/words/prose';
import { splitName } from '../../../base/words/words';
import { setFix } from '../../fixes';
import { TYPED_KEYWORDS } from '../../keywords';
import { at, type Rule } from '../../rule';

const SETTLES_TYPE = ['type', 'enum', 'const', '$ref', '$dynamicRef', 'not', ...COMBINATORS];
/** A property in one of these adds to a declaration that is made elsewhere. */
const REFINING = ['if', 'then', 'else', 'not', 'dependentSchemas', ...COMBINATORS];

const ON_PURPOSE = /\bany (?:json |valid json )?(?:value|type)\b|任意(?:类型|值)/i;
/** What a store, a setter or a comparison takes, whatever its type. */
const ANY_VALUE = /^(?:value|default|expected|result)$/;

export const untypedParameter: Rule = {
  id: 'untyped-parameter',
  severity: 'warning',
  summary: 'A parameter without a type.',
  *checkTool({ nodes }) {
    for (const node of nodes) {
      const { name, schema, parent } = node;
      if (name === undefined || SETTLES_TYPE.some((keyword) => keyword in schema)) continue;
      if (REFINING.includes(parent?.keyword ?? '') && parent?.schema.type === undefined) continue;
      const [implied] = Object.keys(schema).flatMap((keyword) => TYPED_KEYWORDS.get(keyword) ?? []);
      const isOnPurpose = ON_PURPOSE.test(proseOf(schema.description)) || ANY_VALUE.test(splitName(name).at(-1) ?? '');
      yield {
        path: at(node),
        part: 'key',
        ...(isOnPurpose && { severity: 'info' }),
        message: `${code(name)} has no type, so models and hosts may send an object or a number as a string. Give it one, or an \`anyOf\` of those it takes.`,
        fixes: [setFix(at(node, 'type'), implied ?? 'string')],
      };
    }
  },
};
