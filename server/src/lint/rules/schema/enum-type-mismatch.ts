import { itemsOf } from '../../../base/json';
import { typedValue, typeList } from '../../../base/schema/breach-words';
import { hasType } from '../../../base/schema/schema';
import { at, type Rule } from '../../rule';
import { soundTypes } from '../../value-check';

export const enumTypeMismatch: Rule = {
  id: 'enum-type-mismatch',
  severity: 'warning',
  summary: 'Enum values that the type rules out.',
  *checkTool({ nodes }) {
    for (const node of nodes) {
      const options = itemsOf(node.schema.enum);
      const types = options.length > 0 ? soundTypes(node.schema) : [];
      if (types.length === 0) continue;
      const misfits = [...options.entries()].filter(([, option]) => !hasType(option, types));
      if (misfits.length === options.length) {
        const cure = types.includes('array') ? ' To limit its items, move `enum` into `items`.' : '';
        yield {
          path: at(node, 'enum'),
          severity: 'error',
          message: `No value of this enum is ${typeList(types)}, so none can be sent.${cure}`,
        };
        continue;
      }
      for (const [index, option] of misfits) {
        yield {
          path: at(node, 'enum', index),
          message: `The type is ${typeList(types)}, so ${typedValue(option)} can never be sent.`,
        };
      }
    }
  },
};
