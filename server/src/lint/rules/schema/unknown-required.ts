import { entriesOf, itemsOf } from '../../../base/json';
import { code, likelyMeant } from '../../../base/text';
import { declares, facetsOf, IN_PLACE, propertyNames, type SchemaNode } from '../../../base/schema/schema';
import { removeFix, setFix } from '../../fixes';
import { at, type Rule } from '../../rule';

function ownerOf(node: SchemaNode): SchemaNode {
  return node.parent && IN_PLACE.has(node.keyword ?? '') ? ownerOf(node.parent) : node;
}

export const unknownRequired: Rule = {
  id: 'unknown-required',
  severity: 'error',
  summary: 'A name in `required` that is not declared.',
  *checkTool({ schema, nodes }) {
    for (const node of nodes) {
      const required = itemsOf(node.schema.required);
      if (required.every((name) => typeof name !== 'string' || declares(node.schema, name))) continue;
      const facets = [node, ...facetsOf(schema, ownerOf(node))];
      const declared = new Set(facets.flatMap((facet) => propertyNames(facet.schema)));
      const takesOtherNames = facets.some((facet) => entriesOf(facet.schema.patternProperties).length > 0);
      // A free-form object, or a definition that is mixed in elsewhere, may demand a name without declaring it.
      if (
        takesOtherNames ||
        (declared.size === 0 && ownerOf(node).parent && node.schema.additionalProperties !== false)
      )
        continue;
      for (const [index, name] of required.entries()) {
        if (typeof name !== 'string' || declared.has(name)) continue;
        const path = at(node, 'required', index);
        const meant = likelyMeant(name, [...declared]);
        const cure = meant ? `Did you mean ${code(meant)}?` : 'Declare it, or take it out of `required`.';
        const fixes = [
          ...(meant && !required.includes(meant) ? [setFix(path, meant)] : []),
          removeFix(path, 'Take it out of `required`'),
        ];
        yield { path, message: `${code(name)} is required, but is not among the properties. ${cure}`, fixes };
      }
    }
  },
};
