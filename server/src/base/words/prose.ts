import type { Json } from '../json';

/** The rules read no further into a description, which bounds the time of every pattern. */
const MAX_READ = 10_000;
const TRANSLATION_KEY = /^%[\w.-]+%$/;

/** A description as the rules read it. Empty for anything but text, and for VS Code's `%key%` of a translated text. */
export function proseOf(description: Json | undefined): string {
  if (typeof description !== 'string') return '';
  const text = description.slice(0, MAX_READ).trim();
  return text.startsWith('%') && TRANSLATION_KEY.test(text) ? '' : text;
}

const SENTENCE_END = /[.!?](?<!\b(?:e\.g|i\.e|etc|vs|[Mm]ax|[Mm]in).)(?:\s+|$)|[。！？\n]/;

export const sentencesOf = (text: string): string[] => text.split(SENTENCE_END);

export function firstSentence(text: string): string {
  const end = text.search(SENTENCE_END);
  return end < 0 ? text : text.slice(0, end);
}

/** The sentence that holds the character at `index`, cut there. */
export function around(text: string, index: number): [before: string, after: string] {
  return [
    sentencesOf(text.slice(Math.max(0, index - 200), index)).at(-1) ?? '',
    firstSentence(text.slice(index, index + 300)),
  ];
}

const OTHER_SCRIPT = /[^\P{L}\p{Script=Latin}\p{Script=Han}]/u;
const ENGLISH =
  /\b(?:the|of|and|with|from|for|to|this|that|when|which|how|its|your|by|gets?|sets?|returns?|creates?|search|use)\b|\b(?:an?|in|on|is) [a-z]+(?:\.|$)/gi;
const OTHER_LATIN =
  /[À-ÖØ-öø-ž]|\b(?:de[lrsn]?|el|l[aeo]s?|il|di|du|das|die|ein\w{0,2}|und|mit|une?|una|um|uma|para|por|pour|het|een|voor|och|til|og|yang|untuk|dan)\b/gi;

/** Whether the absence of a word from this text means anything: only in the languages whose words the rules know. */
export function isKnownLanguage(text: string): boolean {
  if (OTHER_SCRIPT.test(text)) return false;
  return /\p{Script=Han}/u.test(text) || (text.match(ENGLISH)?.length ?? 0) > (text.match(OTHER_LATIN)?.length ?? 0);
}

/** One pattern that matches where any of these does, in any case. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}
