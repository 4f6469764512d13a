import { isNumeric, type Parameter } from './parameters';
import { around } from '../../base/words/prose';

export interface StatedLimit {
  keyword: string;
  value: number;
  phrase: string;
}

const NUMBER = String.raw`(?<![\w.])(-?\d{1,3}(?:,\d{3})+|-?\d{1,15}(?:\.\d{1,9})?)(?![\d]|\.\d)`;
const IS = String.raw`(?: (?:allowed|value|length|size|is|of)){0,3}\s?[:=]?\s?`;
const UPPER = String.raw`\b(?:at most|up to|no (?:more|longer|greater) than|(?:not|cannot|never) exceed(?:ing)?|limited to|capped at|less than or equal to|max(?:imum|\.)?)${IS}|<=\s?|≤\s?|(?:最多|最大值?|最长|不超过|不能超过|不得超过|上限)(?:支持|为|是)?[:：]?\s?`;
const LOWER = String.raw`\b(?:at least|no (?:less|fewer|shorter) than|greater than or equal to|min(?:imum|\.)?)${IS}|>=\s?|≥\s?|(?:最少|至少|最小值?|不少于|不小于|不低于|下限)(?:为|是)?[:：]?\s?`;
const BOUND = new RegExp(`(?:(${UPPER})|${LOWER})${NUMBER}`, 'gi');
const RANGE = new RegExp(
  String.raw`(?:\bbetween |\bfrom |\brange(?: of| is|:)? |\bmust be |[(（,，:：] ?|范围[为是]?|取值[为是]?|^)${NUMBER} ?(?:and|to|through|[-–~到至]) ?${NUMBER}(?![-:/])`,
  'gi',
);

const LENGTH = /^\s?(?:char|个?字)/i;
const NOT_A_COUNT = /^\s?(?:char|word|line|byte|[kmg]i?b\b|token|%|个?字)/i;
/** A number in another unit than the parameter's own, or of something else. */
const OTHER_MEASURE = /^\s?(?:[kmg]i?b?\b|decimal|digit|[x×*]|万|千|位)/i;
const MEASURE = /^\s?(millisecond|second|minute|hour|day|week|month|year|毫秒|秒|分钟|小时|天)/i;
const TIME_UNITS = /(?<![a-z])ms\b|millisecond|second|minute|hour|day|毫秒|秒|分钟|小时|天/g;
/** Examples, advice and limits that hold only sometimes. */
const LOOSE =
  /\b(?:e\.g|example|such as|typical|usual|recommend|suggest|ideal|prefer|if|when|unless|otherwise|clamp|truncat|per (?!page))|例如|建议|如果|时[，,]/i;

function keywordsOf(parameter: Parameter, after: string, context: string): [string, string] | undefined {
  if (isNumeric(parameter)) {
    const unit = MEASURE.exec(after)?.[1]?.toLowerCase();
    const named = context.match(TIME_UNITS)?.map((each) => (each === 'ms' ? 'millisecond' : each));
    const isOwnUnit = !unit || !named || named.includes(unit);
    return OTHER_MEASURE.test(after) || !isOwnUnit ? undefined : ['minimum', 'maximum'];
  }
  if (parameter.types.length !== 1) return undefined;
  if (parameter.types[0] === 'string')
    return LENGTH.test(after) || (/length|长度/.test(context) && !/^\s?[a-z]/i.test(after))
      ? ['minLength', 'maxLength']
      : undefined;
  return parameter.types[0] === 'array' &&
    !NOT_A_COUNT.test(after) &&
    !/\beach\b|每/.test(context + after) &&
    !MEASURE.test(after)
    ? ['minItems', 'maxItems']
    : undefined;
}

/** The bounds that a parameter's description states, as the keywords that would enforce them. */
export function limitsOf(parameter: Parameter): StatedLimit[] {
  const { text, name } = parameter;
  if (!/\d/.test(text)) return [];
  const limits: StatedLimit[] = [];
  const add = ({ 0: phrase, index }: RegExpExecArray, bounds: [string | undefined, string | undefined]): void => {
    const [before, rest] = around(text, index);
    const after = rest.slice(phrase.length);
    if (LOOSE.test(before) || LOOSE.test(after.split(/[,;)]/, 1)[0] ?? '')) return;
    const keywords = keywordsOf(parameter, after, `${name} ${before} ${phrase}`.toLowerCase());
    // A bare range on a list is as likely about its items as about its length.
    if (
      keywords?.[0] === 'minItems' &&
      parameter.items.some(({ type }) => type === 'integer' || type === 'number') &&
      !/^ (?:items|ids|entries|values)/i.test(after)
    )
      return;
    keywords?.forEach((keyword, side) => {
      const bound = bounds[side];
      if (bound)
        limits.push({
          keyword,
          value: Number(bound.replaceAll(',', '')),
          phrase: phrase.replace(/^[(（,，:：] ?/, ''),
        });
    });
  };
  for (const match of text.matchAll(BOUND)) add(match, match[1] ? [undefined, match[2]] : [match[2], undefined]);
  for (const match of text.matchAll(RANGE))
    if (parseFloat(match[1] ?? '') < Number(match[2]?.replaceAll(',', ''))) add(match, [match[1], match[2]]);
  // Two values for one bound each hold in a case that the text sets out.
  return limits.filter(
    (limit, index) =>
      limits.findIndex(({ keyword }) => keyword === limit.keyword) === index &&
      limits.every(({ keyword, value }) => keyword !== limit.keyword || value === limit.value),
  );
}
