import type { Json } from '../../../base/json';
import { code, listOf, literal } from '../../../base/text';
import { typesOf } from '../../../base/schema/schema';
import { at, type Rule } from '../../rule';
import { choicesOf } from '../../text/choices';
import { hasKeyword, isNumeric, parametersOf, vocabularyOf, type Parameter } from '../../text/parameters';
import { proseOf, sentencesOf } from '../../../base/words/prose';
import { stem, wordsOf } from '../../../base/words/words';

const JOINED =
  /\b(?:comma|pipe|space|semicolon)s?[- ](?:separated|delimited|joined)\b|\b(?:separated?|delimited|joined) (?:\w+ ){0,2}(?:by|with)\b|\bwith commas\b|逗号/i;

/** Whether one string may hold several of the values, which an enum would forbid. */
function takesSeveral({ node, text, words, types }: Parameter, toolText: string): boolean {
  if (!types.includes('string')) return false;
  const { default: usual } = node.schema;
  return (
    JOINED.test(text) ||
    (typeof usual === 'string' && usual.includes(',')) ||
    sentencesOf(toolText).some((each) => JOINED.test(each) && words.some((word) => wordsOf(each).includes(stem(word))))
  );
}

export const missingEnum: Rule = {
  id: 'missing-enum',
  severity: 'info',
  summary: 'A closed set of values that is only in the description.',
  *checkTool({ spec, profiles }) {
    for (const parameter of parametersOf(spec)) {
      const { node, name, types, items, facets } = parameter;
      if (types.length === 0 || hasKeyword(parameter, 'enum', 'const', 'pattern', '$ref')) continue;
      if (items.some((item) => item.enum !== undefined || item.type !== 'string')) continue;
      const numeric = isNumeric(parameter);
      // Gemini's enums hold strings only, and bounds close a set of integers as well.
      if (numeric && (profiles.has('gemini-subset') || hasKeyword(parameter, 'maximum'))) continue;
      const written = choicesOf(parameter)?.values;
      if (!written || takesSeveral(parameter, proseOf(spec.description))) continue;
      const place = { path: at(node), part: 'key' as const };
      if (written.length === 0) {
        yield {
          ...place,
          message: `${code(name)} takes one of a fixed set of values, but neither its text nor an \`enum\` gives them, so the model will invent its own.`,
        };
        continue;
      }
      const values: Json[] = numeric ? written.map(Number) : written;
      if (values.some(Number.isNaN) || written.every((value) => vocabularyOf(spec).has(value))) continue;
      const isList = types.includes('array');
      const isSimple = facets.length === 1 && types.length === 1 && (!isList || items[0] === node.schema.items);
      const value = !isList && typesOf(node.schema).includes('null') ? [...values, null] : values;
      yield {
        ...place,
        message: `${code(name)} takes ${listOf(values.map(literal), 'or')}, but only its description says so. Declare them as an \`enum\`.`,
        fixes: isSimple
          ? [
              {
                title: 'Add the values as an enum',
                edits: [{ set: isList ? at(node, 'items', 'enum') : at(node, 'enum'), value }],
              },
            ]
          : [],
      };
    }
  },
};
