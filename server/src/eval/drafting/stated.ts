import { normalize } from '../../base/text';
import { remembered, splitText } from '../../base/words/words';
import { LOCALES } from './language';

const SMALL_NUMBERS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const NUMERALS = new Map<string, number>([
  ...SMALL_NUMBERS.map((word, value) => [word, value] as const),
  ...TENS.map((word, index) => [word, 20 + index * 10] as const),
  ...Array.from('零一二三四五六七八九', (word, value) => [word, value] as const),
  ...Object.entries({ 两: 2, dozen: 12, 十: 10, hundred: 100, 百: 100, thousand: 1000, 千: 1000 }),
]);
const NUMERAL = `(?:\\b(?:${[...NUMERALS.keys()].filter((word) => word.length > 1).join('|')})\\b|[零一二两三四五六七八九十百千])`;
const SPELT_NUMBER = new RegExp(`${NUMERAL}(?:(?:[ -]?|(?<=hundred|thousand) and )${NUMERAL})*`, 'g');
const ONE_AS_PRONOUN = /\b(?:which|this|that|no|any|each|new|last|first|other) one\b/g;
const MULTIPLIER = /dozen|hundred|thousand|[十百千]/;
/** A letter or digit of a script that puts spaces between words. */
const WORD_PART = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d]/u;
const DAY_MS = 86_400_000;

/** Whether the text holds the value whole: "12" is not in "order 123". */
export function statesText(text: string, value: string): boolean {
  const [whole, part] = [normalize(text), normalize(value)];
  const joins = (at: number): boolean => WORD_PART.test(whole.charAt(at - 1)) && WORD_PART.test(whole.charAt(at));
  for (let at = whole.indexOf(part); part !== '' && at >= 0; at = whole.indexOf(part, at + 1))
    if (!joins(at) && !joins(at + part.length)) return true;
  return false;
}

/** A request that shares this many words in a row with a description gives the tool away. */
const ECHO_WORDS = 7;

export function echoes(request: string, source: string, words = ECHO_WORDS): boolean {
  const [asked, told] = [splitText(request), ` ${splitText(source).join(' ')} `];
  const length = Math.min(words, asked.length);
  return asked.some(
    (_, start) => start + length <= asked.length && told.includes(` ${asked.slice(start, start + length).join(' ')} `),
  );
}

export function numbersInDigits(text: string): number[] {
  return (text.replace(/(?<=\d),(?=\d{3})/g, '').match(/\d+(\.\d+)?/g) ?? []).map(Number);
}

/** In English and Chinese. */
export function numbersInWords(text: string): number[] {
  return (normalize(text).replace(ONE_AS_PRONOUN, '').match(SPELT_NUMBER) ?? []).map((phrase) => {
    let total = 0;
    let open = 0;
    for (const word of phrase.match(new RegExp(NUMERAL, 'g')) ?? []) {
      const value = NUMERALS.get(word) ?? 0;
      if (!MULTIPLIER.test(word)) open += value;
      else [total, open] = [value > total ? (total + open || 1) * value : total + (open || 1) * value, 0];
    }
    return total + open;
  });
}

export function statesNumber(text: string, value: number): boolean {
  return [...numbersInDigits(text), ...numbersInWords(text)].includes(Math.abs(value));
}

/** The day that is `days` after `now`, in the zone that `now` is written in. */
export function dayAfter(now: string, days: number): string {
  return new Date(Date.parse(now.slice(0, 10)) + days * DAY_MS).toISOString().slice(0, 10);
}

/** "Next Friday" and "next week" are not among them: people disagree on which day they mean. */
const relativePhrases = remembered((locale): [phrase: string, days: number][] =>
  (['auto', 'always'] as const).flatMap((numeric) => {
    const format = new Intl.RelativeTimeFormat(locale, { numeric });
    return Array.from({ length: 61 }, (_, index): [string, number] => [format.format(index - 30, 'day'), index - 30]);
  }),
);

const ENGLISH_PHRASES: [string, number][] = [
  ['tonight', 0],
  ['day after tomorrow', 2],
  ['day before yesterday', -2],
  ...SMALL_NUMBERS.flatMap((word, days): [string, number][] => [
    [`in ${word} days`, days],
    [`${word} days from now`, days],
    [`${days} days from now`, days],
    [`${word} days ago`, -days],
  ]),
];

/** The days that the text names by their distance from `now`. */
export function relativeDays(text: string, now: string): string[] {
  const packed = normalize(text).replaceAll(' ', '');
  const found = [...ENGLISH_PHRASES, ...LOCALES.flatMap(relativePhrases)].filter(
    ([phrase]) =>
      packed.includes(normalize(phrase).replaceAll(' ', '')) &&
      (statesText(text, phrase) || statesText(packed, phrase.replaceAll(' ', ''))),
  );
  return found
    .filter(([phrase]) => !found.some(([other]) => other !== phrase && other.includes(phrase)))
    .map(([, days]) => dayAfter(now, days));
}

/** Whether the text gives the calendar date of `day`. The year may go unsaid when it is the current one. */
export function statesDate(text: string, day: string, now = ''): boolean {
  const date = new Date(day);
  if (Number.isNaN(date.getTime())) return false;
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const take = (value: number): boolean =>
    numbers.includes(value) && numbers.splice(numbers.indexOf(value), 1).length > 0;
  const namesMonth = (locale: string): boolean =>
    (['long', 'short'] as const).some((month) =>
      new Intl.DateTimeFormat(locale, { month, day: 'numeric', timeZone: 'UTC' })
        .formatToParts(date)
        .some(({ type, value }) => type === 'month' && /\p{L}/u.test(value) && statesText(text, value)),
    );
  return (
    (take(date.getUTCFullYear()) || now.startsWith(day.slice(0, 4))) &&
    take(date.getUTCDate()) &&
    (take(date.getUTCMonth() + 1) || LOCALES.some(namesMonth))
  );
}

/** Whether the text gives the time `HH:MM`, on a clock of 12 or 24 hours. */
export function statesTime(text: string, time: string): boolean {
  const [hour = 0, minute = 0] = time.split(':').map(Number);
  const said = normalize(text)
    .replace(/\bnoon\b/, '12 pm')
    .replace(/\bmidnight\b/, '12 am');
  const clocks = said.matchAll(
    /(?<![\d:])(\d\d?)(?::(\d\d)|(?= ?(?:[ap]\.?m\b|o'clock|uhr|h\b|[点時])))(?: ?([ap])\.?m\b)?/g,
  );
  return [...clocks].some(([, hours, minutes = '0', half]) => {
    const hoursMeant = half ? [(Number(hours) % 12) + (half === 'p' ? 12 : 0)] : [Number(hours), Number(hours) + 12];
    return hoursMeant.includes(hour) && Number(minutes) === minute;
  });
}

/** What looks like a concrete value (a number, address, path, quotation or name) and is not in `known`. */
export function strayValue(text: string, known: string): string | undefined {
  const values = text.match(
    /[\w.@/#-]*(?:\d|\w[@/_.]\w)[\w@/-]*|(?<=["“`「]|\s')[^"”`」']+(?=["”`」'])|(?<=[\p{Ll},:] )\p{Lu}\p{L}{2,}/gu,
  );
  return values?.find((value) => !statesText(known, value));
}
