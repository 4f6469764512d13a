import { LOCALES } from '../../drafting/language';
import { statesText } from '../../drafting/stated';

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
