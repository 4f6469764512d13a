import { code } from '../../../base/text';
import { at, type Rule } from '../../rule';
import { choicesOf } from '../../text/choices';
import {
  hasKeyword,
  isInKnownLanguage,
  isNumeric,
  parametersOf,
  showsForm,
  type Parameter,
} from '../../text/parameters';
import { anyOf, firstSentence, proseOf } from '../../../base/words/prose';

const DATE_NAME =
  /(?:^| )(?:date|datetime|timestamp|deadline|birthday|birthdate|dob|time)(?: (?:from|to|start|end|min|max))?$|^date of |(?:ed|read|due|starts|ends|expires?|send|run|remind) (?:at|after|before|on)$|(?:start|end) (?:at|on)$|^(?:since|until)$/;
const DATE_TEXT =
  /^(?:(?:the|an?|start|end|due|first|last|optional) ){0,3}(?:date|timestamp)\b(?! (?:format|field|column|range|sort))|^[^，,]{0,10}(?:日期|时间戳|(?:开始|结束|起始|截止|出发)时间)(?:$|[，,（(])/i;
const DATE_FORM = anyOf(
  /\biso\b|iso.?8601|rfc.?\d|yy|\bdd\b|\bhh\b|%[ymd]|\d{4}[-/.年]\d|\d[-/.]\d\d?[-/.]\d|\d:\d\d|\b\d{8,}|\d ?[ap]m\b/,
  /\b(?:unix|epoch|posix|cron|natural language|free[- ](?:form|text)|any format|24-hour)\b|毫秒|秒级|自然语言/,
);
const EXAMPLE =
  /\b(?:e\.g|example|such as|like|as (?:returned|given|shown)|returned by)\b|例如|比如|如[:：]|格式[为是:：]/i;
const SPAN = /\b(?:ms|(?:milli)?seconds?|minutes?|hours?|days?|years?|how long|duration|wait)\b|秒|分钟|小时/i;

const NAMES_FIELD = /\b(?:name of|which (?:\w+ )?(?:field|column|property))\b|字段名/i;

const POINT = /\bcoordinates?\b|\blat(?:itude)? ?(?:and|\/|,)? ?(?:lng|lon)|经纬度|坐标/i;
const ORDER =
  /\b(?:lat|lng|lon|latitude|longitude|x) ?[,;] ?(?:lat|lng|lon|y)|\d ?[,，] ?-?\d|[经纬]度\s?[,，在]|\b(?:wkt|geojson|first|followed by|then)\b|先[经纬]/i;

const PATH_NAME = /\b(?:(?:file|dir)?path|dir|directory|folder)$/;
const ON_DISK = /file|folder|\bdir|文件|目录/i;
const BASE =
  /\b(?:absolute|relative|full|root|workspace|working|cwd|repo\w*|project|within|inside|under|url)\b|[\w~.][/\\]\w|绝对|相对|完整/i;

function lacksBase({ words, text }: Parameter, toolText: string): boolean {
  const name = words.join(' ');
  return (
    PATH_NAME.test(name) &&
    ON_DISK.test(`${name} ${text}`) &&
    !BASE.test(`${name} ${text} ${toolText}`) &&
    !EXAMPLE.test(text)
  );
}

function lacksDateForm(parameter: Parameter, context: string): boolean {
  const { words, text } = parameter;
  if (DATE_FORM.test(`${words.join(' ')} ${text} ${context}`) || EXAMPLE.test(text)) return false;
  // A choice among words, such as a sort order, is no date.
  if (choicesOf(parameter)?.values.length) return false;
  const isSpan = words.at(-1) === 'time' || isNumeric(parameter);
  if (isSpan && SPAN.test(`${words.join(' ')} ${text}`)) return false;
  return !isNumeric(parameter) || /timestamp|date$|时间戳/.test(words.join(' ') + text);
}

export const unstatedFormat: Rule = {
  id: 'unstated-format',
  severity: 'info',
  summary: 'A date, time, pair of coordinates or path without its format.',
  *checkTool({ spec }) {
    for (const parameter of parametersOf(spec)) {
      const { node, name, words, text, types } = parameter;
      const isText = types.join() === 'string';
      if (text === '' || !(isText || isNumeric(parameter))) continue;
      const opening = firstSentence(text);
      const isDate =
        DATE_NAME.test(words.join(' ')) ||
        DATE_TEXT.test(opening) ||
        (isText && words.join() === 'day' && !/week|\wday|星期|周/i.test(text));
      const isPoint =
        isText &&
        POINT.test(opening) &&
        !/^(?:lat|lon|lng|[xyz]$)/.test(words.at(-1) ?? '') &&
        !/\bor\b|system|maven|或|坐标系/i.test(opening);
      const isPath = isText && lacksBase(parameter, proseOf(spec.description));
      if ((!isDate && !isPoint && !isPath) || NAMES_FIELD.test(opening)) continue;
      if (showsForm(parameter) || (isText && hasKeyword(parameter, 'format')) || !isInKnownLanguage(spec)) continue;
      const { default: shown } = node.schema;
      const context = `${proseOf(spec.description)} ${proseOf(node.parent?.schema.description)} ${typeof shown === 'string' ? shown : ''}`;
      const place = { path: at(node), part: 'key' as const };
      if (isPath) {
        yield {
          ...place,
          message: `${code(name)} does not say whether the path is absolute, or what it is relative to.`,
        };
      } else if (isPoint) {
        if (!ORDER.test(`${text} ${context}`) && !EXAMPLE.test(text))
          yield {
            ...place,
            message: `${code(name)} does not say how to write the coordinates. State their order and separator, as in "latitude,longitude".`,
          };
      } else if (lacksDateForm(parameter, context)) {
        const cure = isText
          ? 'State the format, as in "YYYY-MM-DD", or give an example'
          : 'State the unit, as in "Unix time in seconds"';
        yield { ...place, message: `${code(name)} does not say how to write the date or time. ${cure}.` };
      }
    }
  },
};
