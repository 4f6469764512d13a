import { isObject, member, type JsonObject } from '../../../base/json';
import { code } from '../../../base/text';
import { COMBINATORS, DEFINITION_KEYWORDS, propertyNames, type SchemaNode } from '../../../base/schema/schema';
import { describeFix } from '../../fixes';
import { at, type Rule } from '../../rule';
import { hasKeyword, parametersOf, type Parameter } from '../../text/parameters';
import { proseOf } from '../../../base/words/prose';
import { stem, wordsOf } from '../../../base/words/words';

/** Names that mean one thing wherever they stand. */
const PLAIN =
  /^(?:(?:\w+ )?(?:urls?|uri|filepath|filename|email|name|title|description|message|text|content|comment|password|username|path|prompt|id|cursor)|query|body|subject|city|country|latitude|longitude|limit|offset|page|page size|per page)$/;

/** Whether a text explains this name: in quotes, or at the head of an entry, as in an `Args:` section. */
function explains(text: string, name: string): boolean {
  if (!/^[\w-]+$/.test(name) || !text.includes(name)) return false;
  return new RegExp(
    String.raw`\x60${name}\x60|(?:^[ \t*•-]{0,40}|[:@]param (?:\S+ )?)${name}\**(?: \([^)\n]*\))?(?::| [-–—] )`,
    'm',
  ).test(text);
}

/** What is said of the objects and lists that hold it, the tool aside. */
function textAround({ parent }: SchemaNode): string {
  return parent ? `${proseOf(parent.schema.description)}\n${textAround(parent)}` : '';
}

const isDefined = ({ path }: SchemaNode): boolean => DEFINITION_KEYWORDS.includes(String(path[0]));

const hasText = ({ description }: JsonObject): boolean => typeof description === 'string' && description.trim() !== '';

/** A description counts wherever the model will read it: on a branch, behind a reference, on the items or the members. */
function isDescribed({ node, name, facets, items }: Parameter): boolean {
  const outer = COMBINATORS.includes(node.parent?.keyword ?? '') ? node.parent?.parent?.schema : undefined;
  return (
    [...facets, ...items].some(
      (schema) =>
        hasText(schema) ||
        schema.const !== undefined ||
        (propertyNames(schema).length > 0 &&
          Object.values(schema.properties as JsonObject).every((each) => isObject(each) && hasText(each))),
    ) || member(outer?.properties, name) !== undefined
  );
}

export const missingParameterDescription: Rule = {
  id: 'missing-parameter-description',
  severity: 'info',
  summary: 'A parameter without a description.',
  *checkTool({ spec }) {
    const undescribed = parametersOf(spec).filter((each) => each.text === '' && !isDescribed(each));
    if (undescribed.length === 0) return;
    const bare = new Set(undescribed.map(({ node }) => node));
    // A definition that no parameter leads to directly is mostly a generator's leftover.
    const inUse = new Set(
      parametersOf(spec).flatMap(({ node, facets, items }) => (isDefined(node) ? [] : [...facets, ...items])),
    );
    const said = new Set(wordsOf(proseOf(spec.description)));
    for (const parameter of undescribed) {
      const { node, name, words, items, types } = parameter;
      let owner = node.parent;
      while (owner && owner.name === undefined && !hasText(owner.schema)) owner = owner.parent;
      // The members of an undescribed object are one gap, which is reported at the object.
      if (owner && bare.has(owner)) continue;
      if (isDefined(node) && node.parent && !inUse.has(node.parent.schema)) continue;
      const around = textAround(node);
      if (explains(`${proseOf(spec.description)}\n${around}`, name)) continue;
      const ownerWords = wordsOf(around);
      const isNested = node.path.length > 2;
      const speaksForItself =
        hasKeyword(parameter, 'enum') ||
        (types.includes('string') && hasKeyword(parameter, 'format')) ||
        items.some((item) => item.enum !== undefined) ||
        PLAIN.test(words.join(' ')) ||
        (types.includes('boolean') && words.length > 1) ||
        (isNested && (hasKeyword(parameter, 'properties') || types.includes('boolean'))) ||
        words.map(stem).every((word) => said.has(word) || ownerWords.includes(word));
      yield {
        path: at(node),
        part: 'key',
        fixes: [describeFix(at(node, 'description'))],
        message: `${code(name)} has no description, so the model must guess its meaning and form.`,
        ...(speaksForItself && { severity: 'hint' }),
      };
    }
  },
};
