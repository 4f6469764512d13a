import { memoize } from '../../base/collections';
import { member } from '../../base/json';
import { RISKS, type Risk } from '../../config/names';
import type { ToolSpec } from '../toolset';
import { doubtsReading, otherActions, showsReading } from './read-only';
import { firstSentence, proseOf } from '../../base/words/prose';
import { splitName, splitText } from '../../base/words/words';
import { CHANGES_NOTHING, inProse, JOINERS, LEAD_IN, LOOKING, OFTEN_HARMLESS, WORDINGS, type Wording } from './verbs';

const FINAL =
  /\b(?:can ?not|can't) be (?:undone|reversed|reverted|recovered)|(?<!not |nothing )\b(?:irreversibl[ey]|permanently)\b|不可(?:恢复|撤销|逆)|无法(?:恢复|撤销)|永久删除/i;
const HAN = /\p{Script=Han}/u;
const OBJECTS = new Set(['it', 'them', 'the', 'a', 'an', 'its', 'all']);

/** The words in which a text says that something cannot be undone. */
export const finalityIn = (text: string): string | undefined => FINAL.exec(text)?.[0];

const graver = (a: Wording, b: Wording | undefined): Wording =>
  b && RISKS.indexOf(b.risk) > RISKS.indexOf(a.risk) ? b : a;

/** The verbs that follow "and" or "or", as in `get_or_create`. In prose, only an object shows that one is a verb. */
function joinedVerbs(words: readonly string[], isProse: boolean): Wording[] {
  return words.flatMap((word, index) => {
    const verb = JOINERS.has(words[index - 1] ?? '') ? inProse(word) : undefined;
    return verb?.isCertain && (!isProse || index === 2 || OBJECTS.has(words[index + 1] ?? '')) ? verb : [];
  });
}

/** The name's verb decides, unless it may be a noun (`order_status`) and the description opens with another. */
function mainVerb(name: readonly string[], opening: readonly string[]): Wording | undefined {
  const named = name.flatMap((word) => WORDINGS.get(word) ?? []);
  // Chinese puts "by its number" before the verb.
  const opener = inProse(opening.find((word, index) => (index === 0 || HAN.test(word)) && inProse(word)));
  const leading = WORDINGS.get(name[0] ?? '');
  if (opener && opener === leading) {
    if (
      !opener.isCertain &&
      name.length > 1 &&
      LOOKING.test(name.at(-1) ?? '') &&
      !OBJECTS.has(opening[1] ?? '') &&
      !opening[0]?.endsWith('s')
    )
      return { ...opener, isCertain: false };
    const isSum = opening.includes('numbers') || opening.includes('integers');
    return isSum ? WORDINGS.get('calculate') : { ...opener, isCertain: !OFTEN_HARMLESS.test(opener.evidence) };
  }
  // A question such as `can_send` does not do what it asks about.
  if (leading?.risk === 'read' && (opener?.risk === 'read' || /^(?:is|has|can)$/.test(leading.evidence)))
    return leading;
  // "Sends a request" may well describe a read; "deletes" never does.
  if (opener?.isCertain && opener.risk === 'irreversible' && opener.evidence !== 'send') return opener;
  const described = opener?.evidence === 'return' ? { ...opener, risk: 'read' as const } : opener;
  const isLedByVerb = leading && leading.risk !== 'read' && described?.risk !== 'read' && !described?.isCertain;
  return named.find((each) => each.isCertain) ?? (isLedByVerb ? leading : described) ?? named[0];
}

export const wordingOf = memoize((spec: ToolSpec): Wording | undefined => {
  const text = proseOf(spec.description);
  const name = splitName(spec.name);
  const [clause = ''] = firstSentence(text)
    .replace(LEAD_IN, '')
    .split(/ (?:so|to|that|which|before|you) /, 1);
  const opening = splitText(clause.replace(/^(\w+),/, '$1 and'));
  const harmless = CHANGES_NOTHING.exec(text)?.[0];
  if (harmless) return { risk: 'read', evidence: harmless, isCertain: false };
  const verb = mainVerb(name, opening);
  const wording = verb && [...joinedVerbs(name, false), ...joinedVerbs(opening, true)].reduce(graver, verb);
  const final = wording?.risk === 'read' ? undefined : finalityIn(text);
  return final
    ? { risk: 'irreversible', evidence: final, verb: wording?.evidence, isCertain: wording !== undefined }
    : wording;
});

/** It is `read` only if the wording shows that and nothing in it says otherwise. One that says nothing is taken to write. */
const guessedRisk = memoize((spec: ToolSpec): Risk => {
  const wording = wordingOf(spec);
  if (wording?.risk === 'irreversible') return wording.risk;
  const [name, text] = [splitName(spec.name), proseOf(spec.description)];
  if (wording?.risk === 'read' && showsReading(wording, name, text)) {
    if (!doubtsReading(name, text)) return 'read';
    // Doubt does not outweigh a verb that reads. "Nothing is stored" is no such verb.
    if (WORDINGS.has(wording.evidence)) return 'write';
  }
  // Only the name and the first sentence hold the tool's own verbs.
  return otherActions(name, firstSentence(text)).includes('irreversible') ? 'irreversible' : 'write';
});

export interface SideEffect {
  risk: Risk;
  /** What comes from the wording is a guess. */
  from: 'config' | 'annotations' | 'wording';
}

export function sideEffectOf(spec: ToolSpec, configured?: Risk): SideEffect {
  if (configured) return { risk: configured, from: 'config' };
  const readOnly = member(spec.fields.annotations, 'readOnlyHint');
  const destructive = member(spec.fields.annotations, 'destructiveHint');
  if (readOnly === true) {
    const wording = wordingOf(spec);
    const isContradicted = wording?.isCertain && wording.risk !== 'read';
    return isContradicted ? { risk: wording.risk, from: 'wording' } : { risk: 'read', from: 'annotations' };
  }
  if (destructive === true) return { risk: 'irreversible', from: 'annotations' };
  const worded = guessedRisk(spec);
  if (readOnly === false && (destructive === false || worded === 'read')) return { risk: 'write', from: 'annotations' };
  if (destructive === false && worded === 'irreversible') return { risk: 'write', from: 'annotations' };
  return { risk: worded, from: 'wording' };
}

/** Whether tools are named with this word as their verb. */
export const isVerb = (word: string): boolean => WORDINGS.has(word);
