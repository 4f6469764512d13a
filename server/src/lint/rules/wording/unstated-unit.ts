import { code } from '../../../base/text';
import { at, type Rule } from '../../rule';
import { isInKnownLanguage, isNumeric, parametersOf, showsForm, type Parameter } from '../../text/parameters';
import { anyOf, firstSentence, proseOf } from '../../../base/words/prose';

interface Quantity {
  /** The last word of a name, or the subject of a description. */
  nouns: RegExp;
  chinese: RegExp;
  units: RegExp;
  example: string;
  /** Where custom settles the unit often enough that many authors would leave it. */
  isMild?: boolean;
}

const MAX_FACTOR = 4;
const LENGTHS =
  /\b(?:[kcm]?m|mi|ft|px|pt|dp|(?:kilo|centi|milli)?met(?:er|re)s?|miles?|feet|foot|inch(?:es)?|yards?|pixels?|points?|characters?|lines?|columns?|rows?|degrees?)\b|米|公里|英里|像素|英寸/i;
const QUANTITIES: Quantity[] = [
  {
    nouns: /^(?:timeout|duration|delay|interval|ttl|wait|latency|cooldown|retention|lifetime|sleep)$/,
    chinese: /时长|超时|间隔|延迟|延时|有效期/,
    units:
      /\b(?:ms|s|[mn]?secs?|millis|(?:milli|micro|nano)?seconds?|mins?|minutes?|h|hrs?|hours?|days?|nights?|weeks?|months?|years?|frames?|beats?|ticks?)\b|\d(?:ms|[smhd])\b|秒|分钟|小时|[天周月年]/i,
    example: 'seconds or milliseconds',
  },
  {
    nouns: /^(?:radius|distance|altitude|elevation|thickness|diameter)$/,
    chinese: /半径|距离|海拔|直径/,
    units: LENGTHS,
    example: 'metres or miles',
  },
  {
    nouns: /^(?:width|height)$/,
    chinese: /宽度|高度|身高/,
    units: LENGTHS,
    example: 'pixels or centimetres',
    isMild: true,
  },
  {
    nouns: /^(?:weight|mass|dose|dosage)$/,
    chinese: /重量|体重|剂量/,
    units:
      /\b(?:[km]?g|ml|lbs?|oz|(?:kilo|milli)?grams?|kilos?|pounds?|ounces?|tonnes?|tons?|relative|importance|rank\w*|score|priority|font|edge|factor|traffic)\b|克|公斤|[斤吨磅]|毫升/i,
    example: 'kilograms or pounds',
  },
  {
    nouns: /^(?:temperature|temp)$/,
    chinese: /温度/,
    units:
      /\b(?:celsius|centigrade|fahrenheit|kelvin|c|f|k|sampling|random\w*|creativ\w*|model|llm|generat\w*)\b|°[cfk]|[℃℉]|摄氏|华氏|采样|随机|模型/i,
    example: 'Celsius or Fahrenheit',
  },
  {
    nouns: /^(?:speed|velocity)$/,
    chinese: /速度|时速/,
    units: /\b(?:[km]ph|km|m|rpm|[kmg]bps|knots?|per|playback|multiplier|factor|normal)\b|\dx|每|倍|公里/i,
    example: 'km/h or mph',
  },
  {
    nouns: /^(?:angle|rotation|bearing)$/,
    chinese: /角度/,
    units: /\b(?:deg|degrees?|rad|radians?)\b|°|弧度|\d度/i,
    example: 'degrees or radians',
  },
  {
    nouns: /^(?:price|cost|amount|fee|budget|salary|fare)$/,
    chinese: /金额|价格|费用|预算/,
    units:
      /\b(?:usd|eur|gbp|cny|rmb|jpy|inr|chf|cad|aud|dollars?|euros?|pounds?|yen|yuan|cents?|pence|currency|credits?|tokens?|points?|pixels?|grams?|number of|how many)\b|[$€£¥₹]|[元分币]/i,
    example: 'which currency, and whole units or cents',
    isMild: true,
  },
];
const ANY_UNIT = anyOf(
  /\bunits?\b|\bpercent|%|\b(?:ratio|fraction|scale)\b|单位|百分比/,
  /\b0(?:\.0)? ?(?:-|to|and) ?1\b/,
);
const STATES_UNIT = /\bin (?!the\b|an?\b|which\b|this\b|each\b)[a-z]+|\([a-zµ°/²³ ]{1,12}\)(?<!optional\)|required\))/;
const SUBJECT =
  /^(?:(?:the|an?|max(?:imum)?|min(?:imum)?|total|optional) ){0,3}([a-z]+)(?: (?:of|to|for|between|before|after)\b|$)/i;

/** A parameter with none of these in its name or text is no quantity. */
const ANY_QUANTITY = anyOf(
  /how long|how far|time to wait/,
  ...QUANTITIES.flatMap(({ nouns, chinese }) => [new RegExp(nouns.source.slice(1, -1)), chinese]),
);

function quantityOf({ name, words, text }: Parameter): Quantity | undefined {
  if (!ANY_QUANTITY.test(name) && !ANY_QUANTITY.test(text)) return undefined;
  const opening = firstSentence(text);
  const subject = /^how long\b|\btime to wait\b/i.test(opening)
    ? 'duration'
    : /^how far\b/i.test(opening)
      ? 'distance'
      : SUBJECT.exec(opening)?.[1]?.toLowerCase();
  const noun = words.findLast((word) => !/^(?:min|max|limit|value|for|time)$/.test(word)) ?? '';
  const ending = opening.split(/[，,（(]/, 1)[0]?.slice(-4) ?? '';
  return QUANTITIES.find(
    ({ nouns, chinese }) =>
      nouns.test(noun) || (subject !== 'amount' && nouns.test(subject ?? '')) || chinese.test(ending),
  );
}

export const unstatedUnit: Rule = {
  id: 'unstated-unit',
  severity: 'warning',
  summary: 'A duration, distance, weight or other quantity without its unit.',
  *checkTool({ spec }) {
    for (const parameter of parametersOf(spec)) {
      const { node, name, words, text, types } = parameter;
      if (text === '' || !(isNumeric(parameter) || types.join() === 'string')) continue;
      const quantity = quantityOf(parameter);
      if (!quantity || showsForm(parameter) || !isInKnownLanguage(spec)) continue;
      // A range such as 0 to 2, or a default such as 0.7, shows a factor.
      const { maximum, default: usual } = node.schema;
      if ((typeof maximum === 'number' && maximum <= MAX_FACTOR) || (typeof usual === 'number' && usual % 1 !== 0))
        continue;
      // Text carries its own unit wherever the description shows a form for it.
      if (
        !isNumeric(parameter) &&
        (node.schema.format !== undefined ||
          node.schema.default !== undefined ||
          /\d|\bformat|['"`]|格式/i.test(text) ||
          !quantity.nouns.test(words.at(-1) ?? ''))
      )
        continue;
      const own = `${words.join(' ')} ${text}`;
      const context = `${proseOf(spec.description)} ${proseOf(node.parent?.schema.description)}`.replace(/'s\b/g, '');
      const hasUnitParameter = parametersOf(spec).some((other) =>
        other.words.some((word) => /^(?:units?|currency|uom)$/.test(word)),
      );
      if (
        quantity.units.test(`${own.replace(/'s\b/g, '')} ${context}`) ||
        ANY_UNIT.test(own) ||
        STATES_UNIT.test(text) ||
        hasUnitParameter
      )
        continue;
      yield {
        path: at(node),
        part: 'key',
        message: `${code(name)} has no unit, so the model must guess it (${quantity.example}). State it in the description or the name.`,
        ...(quantity.isMild && { severity: 'info' }),
      };
    }
  },
};
