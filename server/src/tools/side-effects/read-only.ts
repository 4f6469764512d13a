import type { Risk } from '../../config/names';
import { firstSentence, sentencesOf } from '../../base/words/prose';
import { splitText, stem } from '../../base/words/words';
import { CHANGES_NOTHING, inProse, JOINERS, LEAD_IN, LOOKING, OFTEN_HARMLESS, WORDINGS, type Wording } from './verbs';

/** These also change things: one checks a guest out, resolves an incident, converts funds and tracks an event. */
const TWO_SENSES =
  /^(?:check|validate|verify|convert|resolve|evaluate|extract|track|query|classify|status|info|details|history|转换)$/;
/** What shows that such a verb is meant to find something out. */
const ASKS =
  /^\w+ (?:whether|if|what|which|how|where)\b|^checks? (?:\w+ ){0,2}?(?:status|current|available|list)\b|^(?:returns?|provides?) /;
const PARTICLE = /^(?:in|into|out|off|up|down)$/;
/** With these, a description tells of the tool or its result, or instructs the model. */
const DESCRIBES =
  /^(?:return|provide|give|include|contain|support|accept|require|take|allow|let|help|use|call|pass|specify|filter|sort|limit|match|cover|determine|identify|report|display|output|tell|answer|see|need|keep|try|follow|prefer)$/;
const NO_VERB =
  /^(?:an?|the|this|that|these|those|its?|their|all|any|each|both|only|just|not?|and|or|but|then|also|so|otherwise|as|if|when|whenever|where|while|whether|what|which|who|how|why|because|unless|until|once|before|after|for|of|in|on|at|to|by|from|with|without|within|into|over|under|about|across|between|through|via|per|like|are|was|were|be|have|do|does|given|using|including|\w+ly)$/;
/** In prose, only an object shows that a word is a verb. */
const OBJECT = /^(?:it|them|the|an?|its|their|all|any|each|every\w*|one|your)$/;
const CLAUSE = /[,;:(—–]| - |(?<=\s)(?=(?:and|or|then|but|by|while|after|will|may|also|which)\s)/i;
const OPENERS = /^(?:and|or|then|but|by|while|after|will|may|also|which|it|this|tool|function|\w{4,}ly)$/;
const NEGATION = /\b(?:not|never|nothing|no|without|cannot)\b|n['’]t\b|[不无]/i;
/** From here on, a sentence is about what the model or the user does. */
const ADVICE = /\b(?:you|use|before|instead|useful|best for|e\.g|such as)\b.*/i;
const PASSIVE =
  /^(?:(?!\b(?:if|when|whether|that|which|what|who|how|where)\b).)*?\b(?:is|are|be|gets?) (?:(?:then|also|\w+ly) )?(\w+ed|sent|paid|written)\b/i;
const CANNOT_UNDO = /\b(?:can ?not|can't) be (?:undone|reversed|reverted)|\bis irreversible\b/i;
/** What a call leaves behind: a bill, a message, or something that has stopped working. */
const CONSEQUENCE =
  /\b(?:costs? (?:[$€£]|\d|money|one\b)|(?:billed|charged|debited|texted|emailed) (?:to|per|from|for)\b|stops? working|(?:becomes?|is then) (?:invalid|unusable|void)|invalidat|self-destruct)/i;
/** Verbs that are never the thing read, as "order" and "refund" may be. */
const NEVER_NOUN = /^(?:replace|add|approve|reject|attach|reschedule|truncate|discard|buy|sell|notify|execute)$/;
/** One lists an item to sell it, and gets a refund or a new key by having it made. */
const OBTAINS =
  /^(?:lists? (?:an?|one) (?!.*\bs\b)|(?:get|fetch|retrieve)s? (?:(?:an? )?(?:fresh|another)|an? new) |gets? an? (?:\w+ )?(\w+) (?:for|to|on) (?!.*\bid\b))/;
const STEMS = new Map([...WORDINGS].map(([word, wording]) => [stem(word), wording]));

const openingOf = (text: string): string[] => splitText(firstSentence(text).replace(LEAD_IN, ''));

/** Whether the word that makes a tool look like a read can be trusted. */
export function showsReading({ evidence }: Wording, name: readonly string[], text: string): boolean {
  if (!TWO_SENSES.test(evidence) || CHANGES_NOTHING.test(text)) return true;
  const opening = openingOf(text);
  if (name[0] === 'check' && [name[1], opening[1]].some((word = '') => PARTICLE.test(word))) return false;
  const opener = inProse(opening[0]);
  if (opener?.risk === 'read' && !TWO_SENSES.test(opener.evidence)) return true;
  if (opening.includes('query') && evidence === 'query') return !/sql|statement/i.test(text);
  return ASKS.test(opening.join(' ')) || (name[0] === 'check' && LOOKING.test(name.at(-1) ?? ''));
}

/** A verb that is not known to read or to describe may do anything, so it is taken to write. */
function riskOfVerb(word: string): Risk | undefined {
  const root = word.replace(/ies$/, 'y').replace(/(?<=ch|sh|ss)es$|(?<!s)s$/, '');
  if (NO_VERB.test(word) || DESCRIBES.test(root) || /[^a-z]/.test(word)) return undefined;
  const risk = (inProse(word) ?? (word.endsWith('ing') ? STEMS.get(stem(word)) : undefined))?.risk ?? 'write';
  return risk === 'read' ? undefined : risk;
}

function actionOf(clause: string, isOpening: boolean, isFirstSentence: boolean): Risk | undefined {
  const words = splitText(clause);
  const at = words.findIndex((word) => !OPENERS.test(word));
  const [verb = '', next = ''] = words.slice(Math.max(at, 0));
  const known = inProse(verb);
  if (isOpening && isFirstSentence) {
    // "Run a search" is the search.
    const isLight = OFTEN_HARMLESS.test(known?.evidence ?? '') || /^(?:performs?|do)$/.test(verb);
    if (words.includes('numbers') && verb.startsWith('add')) return undefined;
    if (isLight && words.some((word) => WORDINGS.get(word)?.risk === 'read' && word !== 'query')) return undefined;
    return OBJECT.test(next) || (known && !LOOKING.test(next)) ? riskOfVerb(verb) : undefined;
  }
  // A later sentence that opens with a bare verb is an instruction.
  if (!isFirstSentence && at === 0 && !/(?:s|ing)$/.test(verb)) return undefined;
  if (words[0] === 'by' && !STEMS.has(stem(verb))) return undefined;
  if (known && at > 0 && PARTICLE.test(next)) return riskOfVerb(verb);
  const isVerb =
    OBJECT.test(next) ||
    (known !== undefined &&
      (known.isCertain || (isOpening && verb.endsWith('s'))) &&
      next !== '' &&
      !NO_VERB.test(next));
  return isVerb ? riskOfVerb(verb) : undefined;
}

/** The part of a sentence that says what the tool itself does. */
const affirmedIn = (sentence: string): string =>
  sentence.trim().replace(LEAD_IN, '').replace(ADVICE, '').split(NEGATION, 1)[0] ?? '';

function actionsIn(sentence: string, index: number): (Risk | undefined)[] {
  const affirmed = affirmedIn(sentence);
  const words = splitText(affirmed);
  return [
    ...affirmed.split(CLAUSE).map((clause, place) => actionOf(clause, place === 0, index === 0)),
    // Chinese has no articles to show an object.
    ...words.map((word, at) => (words[at - 1]?.startsWith('并') ? WORDINGS.get(word)?.risk : undefined)),
  ];
}

function hasActingPassive(affirmed: string): boolean {
  const participle = PASSIVE.exec(affirmed)?.[1] ?? '';
  const verb = STEMS.get(
    stem(
      participle
        .replace(/^sent$/, 'send')
        .replace(/^paid$/, 'pay')
        .replace(/ied$/, 'y')
        .replace(/^written$/, 'write'),
    ),
  );
  return verb !== undefined && !OFTEN_HARMLESS.test(verb.evidence) && riskOfVerb(verb.evidence) !== undefined;
}

function hasActingVerb(words: readonly string[]): boolean {
  // A question does not do what it asks about.
  if (/^(?:is|has|can)$/.test(words[0] ?? '') || /^(?:whether|if)$/.test(words[1] ?? '')) return false;
  return words.some((word, at) => {
    const verb = WORDINGS.get(word);
    if (!verb || verb.risk === 'read') return false;
    // As in "find and book".
    const isSecondVerb = at === 2 && JOINERS.has(words[1] ?? '') && !DESCRIBES.test(word);
    return verb.isCertain || NEVER_NOUN.test(word) || isSecondVerb;
  });
}

function obtains(text: string): boolean {
  const [phrase, thing = ''] = OBTAINS.exec(openingOf(text).join(' ')) ?? [];
  return phrase !== undefined && !LOOKING.test(thing) && WORDINGS.get(thing)?.risk !== 'read';
}

/** Whether anything in the wording hints that a tool does more than read. Too loose to say how grave that is. */
export function doubtsReading(name: readonly string[], text: string): boolean {
  const isSum = /\b(?:numbers|integers)\b/i.test(firstSentence(text));
  const acts = (words: readonly string[]): boolean => hasActingVerb(words.filter((word) => !isSum || word !== 'add'));
  return (
    otherActions(name, text).length > 0 ||
    CANNOT_UNDO.test(text) ||
    acts(name) ||
    obtains(text) ||
    sentencesOf(text)
      .map(affirmedIn)
      .some((said) => hasActingPassive(said) || CONSEQUENCE.test(said) || acts(splitText(said)))
  );
}

/** The risk of each thing besides reading that a tool's name or description says it does. */
export function otherActions(name: readonly string[], text: string): Risk[] {
  const joined = name.filter(
    (word, index) => JOINERS.has(name[index - 1] ?? '') && (index === 2 || WORDINGS.has(word)),
  );
  // In `get_refund` the second word is a noun, but `status_update` has no other verb.
  const hasReadingVerb = name.some((word) => WORDINGS.get(word)?.risk === 'read' && !TWO_SENSES.test(word));
  const named = name.filter((word, index) => WORDINGS.get(word)?.isCertain && (index === 0 || !hasReadingVerb));
  return [...[...joined, ...named].map(riskOfVerb), ...sentencesOf(text).flatMap(actionsIn)].flatMap((risk) =>
    risk === undefined || risk === 'read' ? [] : risk,
  );
}
