import { normalize } from '../../base/text';
import { splitText } from '../../base/words/words';

/** The languages whose names, dates and scripts are checked. Any other is passed on to the model unchecked. */
export const LOCALES = 'en zh ja ko de fr es pt it nl sv pl tr id vi ru uk el ar he hi th'.split(' ');

export interface DraftLanguage {
  /** What the model is told to write in. */
  name: string;
  locale?: string;
  script?: RegExp;
}

const LATIN = /\p{Script=Latin}/u;
const MIXED_SCRIPTS: Record<string, RegExp> = {
  zh: /\p{Script=Han}/u,
  ja: /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u,
  ko: /\p{Script=Hangul}/u,
};
const ENGLISH = new Set('the of and with from for this that which what how my your you can could please it'.split(' '));

const nameOf = (locale: string, writtenIn = 'en'): string =>
  new Intl.DisplayNames(writtenIn, { type: 'language' }).of(locale) ?? locale;

const scriptOf = (locale: string): RegExp =>
  MIXED_SCRIPTS[locale] ?? new RegExp(`\\p{Script=${new Intl.Locale(locale).maximize().script ?? 'Latn'}}`, 'u');

function shareOf(text: string, isCounted: (word: string) => boolean): number {
  const words = splitText(text).filter((word) => /\p{L}/u.test(word));
  return words.filter(isCounted).length / words.length;
}

const englishShare = (text: string): number => shareOf(text, (word) => ENGLISH.has(word));

/** The language that was asked for by its name or tag, or else that of the descriptions. */
export function languageFor(asked: string | undefined, descriptions: string): DraftLanguage {
  if (asked !== undefined) {
    const wanted = normalize(asked);
    const tagged = LOCALES.find((each) => each === wanted.split(/[-_]/)[0]);
    const locale =
      tagged ?? LOCALES.find((each) => [nameOf(each), nameOf(each, each)].some((name) => normalize(name) === wanted));
    return { name: tagged === wanted ? nameOf(tagged) : asked, locale, script: locale ? scriptOf(locale) : undefined };
  }
  const hasKana = /[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(descriptions);
  const locale = (hasKana ? ['ja', ...LOCALES] : LOCALES).find((each) => {
    const script = scriptOf(each);
    return !script.test('a') && shareOf(descriptions, (word) => script.test(word)) > 0.3;
  });
  const name = 'the language of its description';
  // Other scripts are shared by many languages.
  if (locale) return { name: locale in MIXED_SCRIPTS ? nameOf(locale) : name, script: scriptOf(locale) };
  if (englishShare(descriptions) > 0.08) return { name: 'English', locale: 'en', script: LATIN };
  return { name, script: shareOf(descriptions, (word) => LATIN.test(word)) > 0.9 ? LATIN : undefined };
}

/** Code can tell one script from another, and English from the other languages of its script. */
export function isOtherLanguage(text: string, { locale = 'en', script }: DraftLanguage): boolean {
  if (script && shareOf(text, (word) => script.test(word)) < 0.3) return true;
  return locale !== 'en' && englishShare(text) >= 0.2;
}
