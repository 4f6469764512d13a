import { isObject, type JsonObject } from '../../../base/json';
import { code } from '../../../base/text';
import { facetsOf, memberFacets, propertyNames, type SchemaNode } from '../../../toolset/schema';
import { at, type Rule } from '../../rule';
import { nameWords, wordsOf } from '../../text/words';

const hasText = ({ description }: JsonObject): boolean => typeof description === 'string' && description.trim() !== '';

/** A description counts wherever the model will read it: on a branch, behind a reference, on the items or the members. */
function isDescribed(root: JsonObject, node: SchemaNode): boolean {
  if (hasText(node.schema)) return true;
  const own = facetsOf(root, node);
  const facets = [...own, ...memberFacets(root, own, 0)];
  return facets.some(
    ({ schema }) =>
      hasText(schema) ||
      schema.const !== undefined ||
      (isObject(schema.properties) &&
        propertyNames(schema).length > 0 &&
        Object.values(schema.properties).every((each) => isObject(each) && hasText(each))),
  );
}

export const missingParameterDescription: Rule = {
  id: 'missing-parameter-description',
  severity: 'warning',
  summary: 'A parameter without a description.',
  *checkTool({ spec, schema, nodes }) {
    let said: Set<string> | undefined;
    for (const node of nodes) {
      if (node.name === undefined || node.path.length !== 2 || isDescribed(schema, node)) continue;
      const inToolText = (said ??= new Set(wordsOf(spec.description ?? '')));
      const speaksForItself =
        node.schema.enum !== undefined ||
        node.schema.format !== undefined ||
        nameWords(node.name).every((word) => inToolText.has(word));
      yield {
        path: at(node),
        part: 'key',
        message: `${code(node.name)} has no description, so the model must guess its meaning and form.`,
        ...(speaksForItself && { severity: 'hint' }),
      };
    }
  },
};
