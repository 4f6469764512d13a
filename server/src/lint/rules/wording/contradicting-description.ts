import { asText, itemsOf } from '../../../base/json';
import { code, listOf, literal } from '../../../base/text';
import { requiredNames, typesOf } from '../../../base/schema/schema';
import { at, type Fix, type Rule, type ToolContext } from '../../rule';
import { choicesOf } from '../../text/choices';
import { limitsOf } from '../../text/limits';
import { isNumeric, parametersOf, type Parameter } from '../../text/parameters';
import { anyOf, around } from '../../../base/words/prose';
import { foldName } from '../../../base/words/words';

interface Contradiction {
  says: string;
  schemaSays: string;
  fixes?: Fix[];
}
type Check = (parameter: Parameter, context: ToolContext) => Contradiction | undefined;

const VALUE = String.raw`(?:['"\x60“]([^'"\x60”\n]{1,60})['"\x60”]|(-?\d[\d,]{0,14}(?:\.\d{1,9})?(?<!,)|[\w-]{1,40}))`;
const DEFAULT = new RegExp(
  String.raw`(?:\bdefaults? (?:value )?(?:to |is |of )?|\bdefault(?: value)?\s?[:=]\s?|默认值?[为是:：]?\s?)${VALUE}|${VALUE} (?:by default|\((?:the )?default\))`,
  'gi',
);
const SCALED = /^\s?(?:[kmg]i?b?\b|%|s\b|sec|min|hour|day|week|万|秒|分|小时|天)/i;
const CONDITIONAL = /\b(?:if|when|unless|for|otherwise)\b|如果|时/i;

const setTo = ({ node }: Parameter, keyword: string, value: number | boolean | string): Fix[] => [
  { title: `Set ${keyword} to ${JSON.stringify(value)}`, edits: [{ set: at(node, keyword), value }] },
];

const checkDefault: Check = (parameter) => {
  const { node, text } = parameter;
  const actual = node.schema.default;
  if (actual === undefined || typeof actual === 'object' || actual === '') return undefined;
  if (!/default|默认/i.test(text)) return undefined;
  const stated = [...text.matchAll(DEFAULT)].flatMap((match) => {
    const quoted = match[1] ?? match[3];
    const written = quoted ?? match[2] ?? match[4] ?? '';
    const after = around(text, match.index + match[0].length)[1];
    if (typeof actual === 'boolean') return /^(?:true|false)$/i.test(written) ? [/^t/i.test(written)] : [];
    if (typeof actual === 'string')
      return quoted !== undefined || itemsOf(node.schema.enum).includes(written) ? [written] : [];
    const value = Number(written.replaceAll(',', ''));
    // "30 seconds" may be a default of 30000.
    const isScaled =
      SCALED.test(after) &&
      [1000, 1024, 1024 ** 2, 1e6, 60, 6e4, 3600, 86_400, 24, 7, 0.01, 1e4].some(
        (factor) => Math.abs(value * factor - actual) < 1e-9,
      );
    return Number.isNaN(value) || isScaled ? [] : ([value] as (number | string | boolean)[]);
  });
  const [value] = stated;
  if (value === undefined || stated.some((each) => foldName(String(each)) === foldName(String(actual))))
    return undefined;
  return {
    says: `that the default is ${literal(value)}`,
    schemaSays: `has ${literal(actual)}`,
    fixes: setTo(parameter, 'default', value),
  };
};

const checkLimits: Check = (parameter) => {
  const { schema } = parameter.node;
  const limit = limitsOf(parameter).find(({ keyword, value }) => {
    const actual = schema[keyword];
    // Generators write the largest safe integer where the author set no bound.
    return typeof actual === 'number' && actual !== value && Math.abs(actual) !== Number.MAX_SAFE_INTEGER;
  });
  return (
    limit && {
      says: `"${limit.phrase}"`,
      schemaSays: `has ${code(`${limit.keyword}: ${JSON.stringify(schema[limit.keyword])}`)}`,
      fixes: setTo(parameter, limit.keyword, limit.value),
    }
  );
};

const checkChoices: Check = (parameter) => {
  const options = itemsOf(parameter.node.schema.enum ?? parameter.items[0]?.enum);
  const values = options.length > 0 && choicesOf(parameter)?.values;
  if (!values) return undefined;
  const allowed = options.map((value) => foldName(asText(value)));
  // Prose may spell a value out ("ascending" for "asc"), or gloss all of them in other words.
  const refused = values.filter(
    (value) => !allowed.some((each) => foldName(value).startsWith(each) || each.startsWith(foldName(value))),
  );
  const isQuoted = refused.every((value) =>
    ["'", '"', '`'].some((quote) => parameter.text.includes(quote + value + quote)),
  );
  if (refused.length === 0 || (refused.length === values.length && !isQuoted)) return undefined;
  return { says: `that it takes ${listOf(refused.map(literal))}`, schemaSays: 'has no such value in its `enum`' };
};

const TYPE_CLAIMS: [RegExp, string[]][] = [
  [/^(?:an? |the )?(?:json )?(?:array|list) of\b|^[^，。]{0,8}数组/i, ['array', 'string', 'object']],
  [/^(?:an? |the )?array of\b/i, ['array']],
  [/^(?:an? )?(?:comma|space|semicolon)[- ](?:separated|delimited)\b|\bas a string\b/i, ['string']],
  [
    /^(?:an? )?boolean\b(?! (?:expression|query|search|operator|logic|filter))|^true or false\b|^(?:set to )?true (?:if|to)\b|^布尔值/i,
    ['boolean'],
  ],
  [/^(?:an? )?(?:positive |non-negative )?integer\b|\b(?:must be|as) an integer\b/i, ['integer', 'number']],
  [/\bYYYY-MM-DD\b|^(?:an? )?ISO[ -]?8601\b/i, ['string', 'array', 'object']],
];

const ANY_CLAIM = anyOf(...TYPE_CLAIMS.map(([claim]) => claim));

const checkType: Check = (parameter) => {
  const { text, types } = parameter;
  if (types.length === 0 || !ANY_CLAIM.test(text)) return undefined;
  for (const [claim, fitting] of TYPE_CLAIMS) {
    const phrase = types.some((type) => fitting.includes(type)) ? undefined : claim.exec(text)?.[0];
    // A string may hold any other value in encoded form, if its text says so.
    if (
      phrase &&
      (isNumeric(parameter) || !types.includes('string') || !/string|json|encod|serial|separat|字符串/i.test(text))
    )
      return { says: `"${phrase}"`, schemaSays: `has the type ${listOf(types.map(code), 'or')}` };
  }
  return undefined;
};

const checkDateForm: Check = ({ node: { schema }, text }) => {
  if (schema.format !== 'date' && schema.format !== 'date-time') return undefined;
  const forms = text.match(/\b(?:YYYY|MM|DD)[-/.]?(?:MM|DD)[-/.]?(?:YYYY|DD)(?:['T ]{1,3}HH)?/gi) ?? [];
  const fitting = schema.format === 'date' ? /^YYYY-MM-DD$/i : /^YYYY-MM-DD'?T/i;
  const [form] = forms;
  if (form === undefined || forms.some((each) => fitting.test(each)) || /\bnot\b/i.test(text)) return undefined;
  return { says: `"${form}"`, schemaSays: `has the format ${code(schema.format)}` };
};

const OPTIONAL =
  /^[([]?optional(?:[.:,)\]]| [-–]|$| (?=[a-z]))|[([]optional[)\],]|[.,;] optional\.?$|\b(?:this (?:\w+ )?is optional|(?:can|may) be omitted)\b|^可选(?![值项择的])|[（(，](?:可选|选填|非必填)(?:[)）。]|$)/i;
const REQUIRED =
  /^[([]?required(?:[.:)\]]| [-–]|$)|[([]required[)\]]|[.,;] required\.?$|\bthis (?:\w+ )?is (?:required|mandatory)\.?$|^必填|[（(，]必[填传](?:[)）。]|$)/i;

const checkPresence: Check = ({ node, name, text: whole, facets }, { profiles }) => {
  // Further lines, and what follows a colon, mostly speak of the fields inside the value.
  const text = whole.split(/\n|(?<!^\W?\w+): (?=.*\((?:optional|required)\))/i, 1)[0] ?? '';
  const claim = OPTIONAL.exec(text) ?? REQUIRED.exec(text);
  if (
    !claim ||
    (claim.index > 0 && facets.some((facet) => typesOf(facet).includes('object')) && claim[0].startsWith('('))
  )
    return undefined;
  if (CONDITIONAL.test(text.slice(claim.index)) && !OPTIONAL.test(text)) return undefined;
  if (/\b(?:if|when|unless|otherwise)\b|如果/i.test(around(text, claim.index)[0])) return undefined;
  const owner = node.parent?.schema ?? {};
  if (requiredNames(owner).includes(name)) {
    // Strict mode requires every property, and an optional one admits null.
    if (
      !OPTIONAL.test(text) ||
      (profiles.has('openai-strict') && /empty/i.test(text)) ||
      facets.some((facet) => typesOf(facet).includes('null'))
    )
      return undefined;
    return { says: 'that it is optional', schemaSays: 'lists it as `required`' };
  }
  const isPartial = node.parent?.keyword?.endsWith('Of') ?? Boolean(owner.anyOf ?? owner.oneOf ?? owner.allOf);
  if (OPTIONAL.test(text) || isPartial || !node.parent) return undefined;
  const edit = Array.isArray(owner.required)
    ? { append: at(node.parent, 'required'), value: name }
    : { set: at(node.parent, 'required'), value: [name] };
  return {
    says: 'that it is required',
    schemaSays: 'does not list it as `required`',
    fixes: [{ title: `Add ${name} to required`, edits: [edit] }],
  };
};

const CHECKS = [checkDefault, checkLimits, checkChoices, checkType, checkDateForm, checkPresence];

export const contradictingDescription: Rule = {
  id: 'contradicting-description',
  severity: 'warning',
  summary: 'A description that disagrees with the schema on a default, limit, type, value or whether it is required.',
  *checkTool(context) {
    for (const parameter of parametersOf(context.spec)) {
      if (parameter.text === '') continue;
      for (const check of CHECKS) {
        const found = check(parameter, context);
        if (!found) continue;
        yield {
          path: at(parameter.node, 'description'),
          message: `The description of ${code(parameter.name)} says ${found.says}, but the schema ${found.schemaSays}. Make them agree.`,
          fixes: found.fixes,
        };
      }
    }
  },
};
