import { entriesOf, isObject, toPointer, type JsonObject } from '../../../base/json';
import { likelyMeant, literal } from '../../../base/text';
import { DEFINITION_KEYWORDS } from '../../../base/schema/schema';
import { setFix } from '../../fixes';
import { isExternal, referencesOf } from '../../references';
import type { Rule } from '../../rule';

/** The definition of that name, or nearly that name, under either keyword. */
function intendedRef(root: JsonObject, ref: string): string | undefined {
  const refs = new Map(
    DEFINITION_KEYWORDS.flatMap((keyword) =>
      entriesOf(root[keyword]).map(([name]) => [name, `#${toPointer([keyword, name])}`] as const),
    ),
  );
  return refs.get(likelyMeant(ref.split('/').at(-1) ?? '', [...refs.keys()]) ?? '');
}

export const danglingRef: Rule = {
  id: 'dangling-ref',
  severity: 'error',
  summary: 'A `$ref` that leads nowhere.',
  *checkTool({ spec, schema }) {
    for (const [field, root] of [
      ['parameters', schema],
      ['outputSchema', spec.fields.outputSchema],
    ] as const) {
      if (!isObject(root)) continue;
      for (const reference of referencesOf(root).filter(({ target }) => !target)) {
        const path = [field, ...reference.node.path, '$ref'];
        const meant = intendedRef(root, reference.ref);
        const cure = meant ? `Did you mean ${literal(meant)}?` : 'Put the definition into its `$defs`.';
        const fault = isExternal(reference)
          ? 'is in another document, which no provider fetches'
          : 'leads nowhere in this schema';
        yield {
          path,
          message: `${literal(reference.ref)} ${fault}. ${cure}`,
          fixes: meant ? [setFix(path, meant)] : [],
        };
      }
    }
  },
};
