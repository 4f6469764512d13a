import { itemsOf } from '../../../base/json';
import { code } from '../../../base/text';
import { typesOf, type SchemaNode } from '../../../base/schema/schema';
import { setFix } from '../../fixes';
import { at, type Rule } from '../../rule';

const ID_NAME = /(^|[_-])ids?$|[a-z]I[dD]s?$/;
const SAYS_LONG =
  /\b(1[6-9]|[2-9]\d)[- ]digits?\b|(1[6-9]|[2-9]\d) ?位|\b64[- ]?bit (id|ident)|\bsnowflake\b|雪花|(since|unix|epoch)\b.{0,30}\bnanosec|\bnanosec\w+ since/i;

const isUnsafe = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;

/** Generators give every integer the bounds of its machine type, which says little unless it is an id. */
function isLongId({ schema }: SchemaNode, name: string): boolean {
  return ID_NAME.test(name) && (isUnsafe(schema.maximum) || schema.format === 'int64' || schema.format === 'uint64');
}

function takesLongValues({ schema }: SchemaNode): boolean {
  const text = typeof schema.description === 'string' ? schema.description : '';
  const written = [schema.default, schema.const, schema.example, ...itemsOf(schema.examples), ...itemsOf(schema.enum)];
  return (
    written.some(isUnsafe) ||
    isUnsafe(Math.max(0, Number(schema.minimum))) ||
    SAYS_LONG.test(text) ||
    (text.match(/(?<![\d.])\d{16,}/g) ?? []).map(Number).some(isUnsafe)
  );
}

export const unsafeInteger: Rule = {
  id: 'unsafe-integer',
  severity: 'warning',
  summary: 'An integer too large for JavaScript.',
  *checkTool({ nodes }) {
    for (const node of nodes) {
      const name = node.name ?? (node.keyword === 'items' ? node.parent?.name : undefined);
      const types = typesOf(node.schema);
      if (
        name === undefined ||
        types.includes('string') ||
        !types.some((type) => type === 'integer' || type === 'number')
      )
        continue;
      // The description of a list speaks of its items.
      const described = {
        ...node,
        schema: { description: node.name ? undefined : node.parent?.schema.description, ...node.schema },
      };
      const isShown = takesLongValues(described);
      if (!isShown && !isLongId(node, name)) continue;
      const message = `${code(name)} takes integers above 2^53, which JavaScript clients round to another number. Make it a string.`;
      yield {
        path: at(node, 'type'),
        message,
        fixes: [setFix(at(node, 'type'), 'string')],
        ...(!isShown && { severity: 'info' }),
      };
    }
  },
};
