import { memoize } from '../../../base/collections';
import { code } from '../../../base/text';
import type { ToolSpec } from '../../../tools/toolset';
import { at, type Rule } from '../../rule';
import { departuresIn, usersOf, type Use } from '../../text/custom';
import { isNumeric, parametersOf, type Parameter } from '../../text/parameters';
import { stem } from '../../../base/words/words';

const from = (digit: string, word: string): RegExp =>
  new RegExp(
    String.raw`\b(?:${digit}|${word})[- ](?:based|indexed)|\b(?:start(?:s|ing)?|begin(?:s|ning)?|count(?:s|ed|ing)|numbered|indexed) (?:at|from|with) (?:${digit}|${word})\b(?![.,]\d)|\bfirst(?: \w+)? is ${digit}\b|\b${digit} (?:is|for|=) (?:the )?first\b|从\s?${digit}\s?开始`,
    'i',
  );

const BASES = { 'counted from 0': from('0', 'zero'), 'counted from 1': from('1', 'one') };

/** Each lists the ways to measure one kind of thing. */
const SCALES: Record<string, RegExp>[] = [
  BASES,
  {
    'in milliseconds': /\b(?:milliseconds|millis|ms)\b|毫秒/i,
    'in seconds': /\b(?:seconds|secs)\b|(?<![毫微纳])秒/i,
    'in minutes': /\bminutes\b|分钟/i,
    'in hours': /\bhours\b|小时/i,
    'in days': /\bdays\b/i,
  },
  {
    'in metres': /\bmet(?:er|re)s\b|(?<![千厘毫])米/i,
    'in kilometres': /\b(?:kilomet(?:er|re)s|km)\b|公里|千米/i,
    'in miles': /\bmiles\b|英里/i,
    'in feet': /\bfeet\b/i,
  },
  { 'in grams': /\bgrams\b/i, 'in kilograms': /\b(?:kilograms|kg)\b/i, 'in pounds': /\b(?:pounds|lbs)\b/i },
  { 'in bytes': /\bbytes\b/i, 'in kilobytes': /\b(?:kilobytes|ki?b)\b/i, 'in megabytes': /\b(?:megabytes|mi?b)\b/i },
  { 'in cents': /\b(?:cents|pence|minor units)\b/i, 'in whole units of money': /\b(?:dollars|euros|major units)\b/i },
  { 'in degrees': /\bdegrees\b/i, 'in radians': /\bradians\b/i },
  { 'in Celsius': /\bcelsius\b|摄氏/i, 'in Fahrenheit': /\bfahrenheit\b|华氏/i },
  {
    'a percentage': /\bpercent|\b0 ?(?:-|to|and) ?100\b/i,
    'a fraction': /\bfraction\b|\b0(?:\.0)? ?(?:-|to|and) ?1(?:\.0)?\b(?!\.\d)/i,
  },
];

/** `start_line` and `line_number` both count lines. */
const PLACE_WORDS = /^(?:start|end|from|to|first|last|number|num|no|index|idx)$/;
/** A number with its own unit is an example or a default: "30000 (30 seconds)". */
const WORKED_VALUE = /\d[\d.,]{0,12} ?(?!to\b|and\b|is\b|for\b)\p{L}+/gu;
/** Such a name stands for another thing in each tool, so its scales may differ with good reason. */
const GENERAL_NAME = /^(?:value|size|length|limit|offset|index|position|start|end|duration|time|interval|period)$/;

interface Measure extends Use {
  parameter: Parameter;
}

const measuresOf = memoize((spec: ToolSpec): Measure[] =>
  parametersOf(spec)
    .filter((parameter) => parameter.text !== '' && isNumeric(parameter))
    .flatMap((parameter) => {
      const text = parameter.text.replace(WORKED_VALUE, '');
      return SCALES.flatMap((scale, index) => {
        const [written, other] = Object.keys(scale).filter((way) =>
          scale[way]?.test(scale === BASES ? parameter.text : text),
        );
        if (written === undefined || other !== undefined) return [];
        const counted = scale === BASES ? parameter.words.filter((word) => !PLACE_WORDS.test(word)) : [];
        const words = counted.length > 0 ? counted : parameter.words;
        return { thing: `${index} ${words.map(stem).join('')}`, written, parameter };
      });
    }),
);

export const inconsistentMeasure: Rule = {
  id: 'inconsistent-measure',
  severity: 'warning',
  summary: 'Tools that count or measure one thing in different ways.',
  *checkToolset(tools) {
    for (const { tool, use, usual } of departuresIn(tools, measuresOf)) {
      const { name, node, words } = use.parameter;
      const other = usual.use.parameter;
      yield {
        tool,
        path: at(node),
        part: 'key',
        message: `${code(name)} is ${use.written} here, but ${other.name === name ? '' : `${code(other.name)} is `}${usual.use.written} in ${usersOf(usual)}. Models carry a value from one tool to the next, so use one scale, or put it in the name.`,
        related: { tool: usual.tool, path: at(other.node), message: `It is ${usual.use.written} here` },
        ...(GENERAL_NAME.test(words.join(' ')) && { severity: 'info' }),
      };
    }
  },
};
