import type { Parameter } from './parameters';
import { anyOf, around, firstSentence } from '../../base/words/prose';

/** A closed set that a description speaks of. It has no values where the text does not give them. */
export interface Choices {
  values: string[];
}

const LEAD = anyOf(
  /\b(?:valid|allowed|accepted|supported|possible|available|permitted|legal) (?:values|options|choices|types|modes|formats|units|statuses|states|levels)(?: are| is)?\b/,
  /\b(?:options|choices|values)(?: are\b|(?=:))|\b(?:allowed|accepted|enum)(?=:)/,
  /\bone of(?: the following| these)?(?: values| options)?\b|\beither\b|\b(?:must|can|can only|may|should) be\b/,
  /\b(?:choose|pick|select) (?:from|between)\b|\b(?:accepts|supports) only\b|\bonly (?:accepts|supports)\b/,
  /可选值?(?:为|有|包括|(?=[:：]))|取值(?:范围)?[为是]?|枚举值?|只能[是为]|必须[是为]|仅支持|只支持/,
);
const LEADS = new RegExp(LEAD.source, 'gi');
const OPEN =
  /\b(?:e\.g|eg\b|examples?|such as|like|etc|includ|for instance|and so on|or any|any other|or (?:an?|other|similar) |common|typical|usually|custom|separated|combin)|\.\.\.|…|例如|比如|如[:：]|等(?![级于待])|逗号/i;
const UNLISTED =
  /\b(?:must|has to|should|can only) be one of (?:the |our |a |its )?(?:\d+|two|three|four|five|six|seven|eight|nine|ten|few|(?:allowed|supported|valid|accepted|permitted|predefined|fixed))\b|\bone of (?:the )?(?:two|three|four|five|six|a (?:few|fixed))\b|\b(?:fixed|predefined|closed) (?:set|list) of\b|\bonly (?:a few|certain|specific) values\b|必须是[^，。]{0,12}之一/i;
/** A text with none of these names no choices. */
const MAY_LIST = anyOf(LEAD, UNLISTED, /[:：(（'"`\d]/);
const DYNAMIC = /\b(?:return|listed|from|by|above|below|in the)|返回/i;

/** What a parameter is called when it chooses among kinds. Elsewhere "(user or team)" says what a value names. */
const CATEGORY =
  /\b(?:type|kind|mode|status|state|format|units?|order|sort|direction|level|priority|severity|method|action|operation|category|class|size|style|role|tier|plan|visibility|frequency|period|interval|granularity|scale|quality|theme|colou?r|language|currency|environment|channel|side|gender|strategy)\b|类型|方式|模式|状态|单位|格式|级别|排序/i;
const QUOTE = /['"`“‘「]/;
const ITEM = /^(?:['"`“‘「]([^'"`”’」\n]{1,40})['"`”’」]|([\p{L}\p{N}][\p{L}\p{N}_+#-]{0,29}))$/u;
const SEPARATOR = /\s?[,，、|]\s?(?:(?:or|and) )?| (?:or|and) |\s?(?:或者?|和)\s?|\s?\/\s?(?![^'"`,]*['"`](?:,|$| ))/;
const BULLET = /^[ \t]*[-*•][ \t]*['"`]?([\w.-]{1,40})['"`]?[ \t]*(?:[-–:：(]|$)/gm;
const CODED =
  /(?<![\w.-])(\d{1,2})\s?(?:=|[:：](?!\d)|代表|表示|为|for\b|means\b|-(?= ?\p{L}))\s?\p{L}|[,，；;]\s?(\d{1,2})\p{Script=Han}/gu;
const NOT_VALUES =
  /^(?:empty|omitted|null|blank|unique|positive|negative|absolute|relative|provided|set|both|not|valid|lowercase|uppercase|id|name|url|path|string|number|true|false|zero|more|less|greater|higher|later|为空)$/i;

/** The values of a text that is a list and nothing else. */
function listed(text: string): string[] | undefined {
  const parts = text
    .replace(/\s?[(（][^()（）]{0,80}[)）]/g, '')
    .replace(/^[\s:：[{(]+|(?:[;；)）\]}]|[,，] ?(?:default|默认)|之一)[^]*$/gi, '')
    .trim()
    .split(SEPARATOR);
  const values: string[] = [];
  for (const part of parts) {
    const [, quoted, bare] = ITEM.exec(part) ?? [];
    const value = quoted ?? bare;
    if (value === undefined || (bare && NOT_VALUES.test(bare))) return undefined;
    values.push(value);
  }
  return values.length > 1 ? values : undefined;
}

function afterLead(text: string, isCategory: boolean): string[] | undefined {
  for (const { 0: lead, index } of text.matchAll(LEADS)) {
    const [before, sentence] = around(text, index);
    if (OPEN.test(before + sentence) || /\b(?:if|when)\b|如果/i.test(before)) continue;
    const rest = sentence.slice(lead.length);
    const values = /^[\s:：]*$/.test(rest)
      ? Array.from(text.slice(index).matchAll(BULLET), (match) => match[1] ?? '')
      : listed(rest);
    // "Can be long or short" may describe a value as well as name it.
    const isVague =
      /(?:be|either)$/i.test(lead) &&
      !isCategory &&
      !QUOTE.test(rest) &&
      (values?.length === 2 || !/^must/i.test(lead));
    if (values && values.length > 1 && !isVague) return values;
  }
  return undefined;
}

/** As in "Sort order: asc or desc", "Unit (celsius/fahrenheit)" and "Size, 'S', 'M' or 'L'". */
function afterLabel(text: string, isCategory: boolean): string[] | undefined {
  const sentence = firstSentence(text);
  const start = sentence.search(/[:：(（]|(?<=, | - |^)['"`]/);
  if (start < 0 || OPEN.test(text)) return undefined;
  const rest = sentence.slice(start).replace(/^[(（]/, '');
  const isList = isCategory ? / or |[|/或、]|,.*,|['"`], /.test(rest) : QUOTE.test(rest) && / or |[|或]/.test(rest);
  return isList && !/\b(?:yy|mm\b|dd\b)|\w\/\w+\/?\)? ?format/i.test(rest) ? listed(rest) : undefined;
}

function coded(text: string): string[] | undefined {
  const values = [...new Set(Array.from(text.matchAll(CODED), (match) => match[1] ?? match[2] ?? ''))];
  const numbers = values.map(Number);
  // Two codes far apart are the ends of a scale.
  const isRun = Math.max(...numbers) - Math.min(...numbers) <= values.length - (values.length > 2 ? 0 : 1);
  return values.length > 1 && isRun && !OPEN.test(text) && !/\b(?:scale|range|between|page|and so)\b|范围/i.test(text)
    ? values
    : undefined;
}

export function choicesOf({ text, types, words }: Parameter): Choices | undefined {
  if (!MAY_LIST.test(text) || types.includes('boolean') || types.includes('object')) return undefined;
  const isCategory =
    CATEGORY.test(words.at(-1) ?? '') || CATEGORY.test(text.slice(0, 40).split(/[:：(（,]/, 1)[0] ?? '');
  const values =
    afterLead(text, isCategory) ??
    afterLabel(text, isCategory) ??
    (/\d/.test(text) && !types.includes('number') ? coded(text) : undefined);
  if (values) return { values: [...new Set(values)] };
  const unlisted = UNLISTED.exec(text);
  return unlisted && !DYNAMIC.test(around(text, unlisted.index)[1]) ? { values: [] } : undefined;
}
