import { nameWords, splitName, splitText, stem, stems, wordsOf } from '../../../base/words/words';
import { inProse, WORDINGS } from '../../../tools/side-effects/verbs';
import type { ToolDefinition } from '../../../tools/definition';

/** The stems of the verbs by which a tool's action is called. */
export type Verbs = readonly string[];

const SYNONYMS = ['delete remove erase', 'modify update change edit', 'exchange swap'].map(stems);
const PARTICIPLES = new Map([
  ['sent', 'send'],
  ['paid', 'pay'],
  ['sold', 'sell'],
  ['bought', 'buy'],
]);
/** In "issue a full refund", the action is the noun. */
const LIGHT_VERB = /^(?:process|issue|make|initiate|submit|start|give|offer|do|complete|arrange|request|create)$/;
const DETERMINER = /^(?:you|an?|the|this|that|your|both|these|full|partial|following|above|\d\w*)$/;

/** From its name, and from the opening of its description. */
export function verbsOf({ name, description = '' }: ToolDefinition): Verbs {
  const words = splitName(name);
  const [opener = ''] = splitText(description.slice(0, 40));
  const acts = (word: string): boolean => (inProse(word)?.risk ?? 'read') !== 'read';
  // `order` is the object in `void_order`, and `issue_refund` refunds.
  const main = words.find((word, index) => acts(word) && (index === 0 || inProse(word)?.isCertain)) ?? words[0] ?? name;
  const nouns = LIGHT_VERB.test(main)
    ? words.slice(1, 2).filter((word) => WORDINGS.has(word) || word.endsWith('ment'))
    : [];
  const verbs = [main, ...nouns, ...(acts(opener) ? [opener] : [])].map(stem);
  return verbs.flatMap((verb) => SYNONYMS.find((group) => group.includes(verb)) ?? verb);
}

export function isFormOf(word: string, verbs: Verbs): boolean {
  const root = stem(PARTICIPLES.get(word) ?? word);
  return verbs.some(
    (verb) =>
      root === verb || (word.startsWith(verb) && /^(?:l?ation|ion|al|ment|led|ling)s?$/.test(word.slice(verb.length))),
  );
}

export const speaksOf = (text: string, verbs: Verbs): boolean => splitText(text).some((word) => isFormOf(word, verbs));

export const isLightVerb = (word: string): boolean => ['', 'e'].some((e) => LIGHT_VERB.test(word.replace(/ing$/, e)));

/** "Refund it" and "issue a refund for it" do. "Email the refund policy" does not. */
export function opensWith(action: string, verbs: Verbs): boolean {
  const words = splitText(action);
  const at = words.findIndex((word, index) => !DETERMINER.test(word) && !(index === 0 && isLightVerb(word)));
  const [noun = '', next = 'of'] = words.slice(Math.max(at, 0));
  return (
    isFormOf(words[0] ?? '', verbs) ||
    (isFormOf(noun, verbs) &&
      /^(?:of|for|on|to|in|now|request|with|and|as|details|exactly|immediately|right)$/.test(next))
  );
}

/** "Will not refund" and "cannot be refunded" do. In "refund the lamp that does not work", the "not" is about something else. */
export function refuses(text: string, verbs: Verbs): boolean {
  const words = splitText(text.replace(/n't\b/gi, ' not'));
  const isNear = (index: number): boolean =>
    words.slice(Math.max(0, index - 4), index).some((word) => /^(?:not|cannot|never|unable)$/.test(word));
  return speaksOfAsDone(text, verbs) || words.some((word, index) => isFormOf(word, verbs) && isNear(index));
}

/** "R-7 was refunded", "Status: refunded". "Will be refunded" and "once refunded" are still to come. */
export function speaksOfAsDone(text: string, verbs: Verbs): boolean {
  const words = splitText(text);
  const isToCome = (index: number): boolean =>
    words.slice(Math.max(0, index - 4), index).some((word) => /^(?:be|being|want|like|once|when|after|if)$/.test(word));
  return words.some(
    (word, index) => (word.endsWith('ed') || PARTICIPLES.has(word)) && isFormOf(word, verbs) && !isToCome(index),
  );
}

/** Of tools with one verb, such as `cancel_order` and `cancel_plan`, the action names the object of `other` alone. */
export function isRather(action: string, other: ToolDefinition, than: ToolDefinition): boolean {
  const said = wordsOf(action);
  const namesOwn = (tool: ToolDefinition, apart: ToolDefinition): boolean =>
    nameWords(tool.name).some(
      (word) => said.includes(word) && !nameWords(apart.name).includes(word) && !verbsOf(tool).includes(word),
    );
  return opensWith(action, verbsOf(other)) && namesOwn(other, than) && !namesOwn(than, other);
}
