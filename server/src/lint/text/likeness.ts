import { memoize } from '../../base/collections';
import { isObject } from '../../base/json';
import { propertyNames, requiredNames } from '../../base/schema/schema';
import type { Tool, ToolSpec } from '../../tools/toolset';
import { nameMeaning, textMeaning, WEAK } from '../../base/words/meaning';
import { isInKnownLanguage } from './parameters';
import { firstSentence, proseOf } from '../../base/words/prose';
import { foldName, remembered, splitName, stem } from '../../base/words/words';

/** How many earlier tools with the same key a tool is held against. It keeps the search linear. */
const MAX_RIVALS = 4;
/** Tools differ in what they say first; the rest is usage notes. */
const MAX_COMPARED = 1200;
const SERVICE_LABEL = /^(?:[\w ]{1,30} \| |\[[\w ]{1,30}\] )/;
/** One of these, in one description only, turns its meaning round. */
const REVERSING = new Set(['off', 'out', 'not', 'no', 'non', 'without', 'down', 'back', '不', '未', '非', '取消']);
const FINDING = new Set(['get', 'search']);
/** To read a thing gives its content; to get its details gives facts about it. */
const OF_CONTENT = /\b(?:read|load|open|download)\b/;
const OF_FACTS = /\b(?:info|information|details?)\b/;
const SAMPLE_SEEDS = [0x9e3779b1, 0x85ebca6b, 0xc2b2ae35];

export interface Likeness {
  degree: 'confusable' | 'overlapping';
  reason: string;
}

interface Profile {
  spec: ToolSpec;
  name: Set<string>;
  text: Set<string>;
  opening: Set<string>;
  /** Words that are filler elsewhere, and that its description has. */
  weak: string[];
  verb: string | undefined;
  /** The meaning of its name, less the words for finding. Where it differs, descriptions must be more alike. */
  subject: string;
  parameters: string;
  required: string;
  /** Tools that share none of these are not compared. */
  keys: number[];
  /** The last comparisons, most of which an edit leaves as they are. */
  compared: Map<Profile, Likeness | undefined>;
}

function hash(text: string): number {
  let value = 0;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value >> 2;
}

const wordHash = remembered(hash);
const keyOf = (words: Iterable<string>): string => [...words].sort().join(' ');

/** A MinHash band: texts that share most of their words most likely share these three. */
function sampleOf(hashes: number[], seed: number): number {
  const [first = 0, second = 0, third = 0] = new Int32Array(hashes.map((each) => Math.imul(each, seed))).sort();
  return (first ^ second ^ (hashes.length > 8 ? third : 0)) >> 2;
}

const profileOf = memoize((spec: ToolSpec): Profile => {
  const prose = proseOf(spec.description).slice(0, MAX_COMPARED).replace(SERVICE_LABEL, '');
  const [name, text, opening] = [nameMeaning(spec.name), textMeaning(prose), textMeaning(firstSentence(prose))];
  const weak = [...WEAK].filter((word) => text.delete(word));
  const schema = isObject(spec.parameters) ? spec.parameters : {};
  const [parameters, required] = [
    keyOf(propertyNames(schema).map(foldName)),
    keyOf(requiredNames(schema).map(foldName)),
  ];
  const [verb] = text;
  const hashes = [...text].map(wordHash);
  const keys = [
    ...[
      `name ${keyOf(name)}`,
      `opening ${keyOf(opening)}`,
      `takes ${required} ${verb === 'search' ? 'get' : (verb ?? '')}`,
    ].map(hash),
    ...SAMPLE_SEEDS.map((seed) => sampleOf(hashes, seed)),
  ];
  return {
    spec,
    name,
    text,
    opening,
    weak,
    verb,
    subject: keyOf(only(name, FINDING)),
    parameters,
    required,
    keys: text.size > 0 && !spec.unknown?.some(([field]) => field === 'description') ? keys : [],
    compared: new Map(),
  };
});

const only = (words: Set<string>, notIn: Set<string>): string[] => [...words].filter((word) => !notIn.has(word));

/** A name may shorten a word: `org` for "organization". */
const isInName = (word: string, name: string[]): boolean =>
  name.some((part) => part === word || (part.length > 2 && word.startsWith(part)));

function directionOf({ spec }: Profile): string | undefined {
  return /\b(?:to|from|into) \S+/.exec(splitName(spec.name).join(' '))?.[0];
}

/** Differences that the words alone, taken as a set, do not show. */
function isToldApart(a: Profile, b: Profile): boolean {
  if (
    a.weak.some(
      (word) => a.name.has(word) && !b.weak.includes(word) && !b.name.has(word) && only(b.name, a.name).length > 0,
    )
  )
    return true;
  if (a.spec.description === b.spec.description) return false;
  const [own, other] = [splitName(a.spec.name).join(' '), splitName(b.spec.name).join(' ')];
  if (OF_CONTENT.test(own) && !OF_FACTS.test(own) && OF_FACTS.test(other)) return true;
  const [from, to] = [directionOf(a), directionOf(b)];
  if (from && to && from !== to) return true;
  const others = splitName(b.spec.name);
  const isPlural = splitName(a.spec.name).some(
    (word) => word.endsWith('s') && !others.includes(word) && others.some((other) => stem(other) === stem(word)),
  );
  return isPlural && a.required !== b.required;
}

function pointsTo(from: Profile, to: Profile): boolean {
  const { name } = to.spec;
  const text = proseOf(from.spec.description).replaceAll(from.spec.name.includes(name) ? from.spec.name : '\0', '');
  return splitName(name).length > 1
    ? text.includes(name)
    : text.includes(`\`${name}\``) || text.includes(`${name} tool`);
}

function compare(a: Profile, b: Profile): Likeness | undefined {
  let shared = 0;
  for (const word of a.text) if (b.text.has(word)) shared++;
  const overlap = shared / (a.text.size + b.text.size - shared);
  if (overlap < (a.subject === b.subject ? 0.25 : 0.5)) return undefined;
  if (a.spec.name === b.spec.name || isToldApart(a, b) || isToldApart(b, a)) return undefined;
  const confusable = (reason: string): Likeness => ({ degree: 'confusable', reason });
  if (overlap === 1 && (a.spec.description === b.spec.description || !pointsTo(a, b)))
    return confusable('their descriptions say the same');
  if (pointsTo(a, b) || pointsTo(b, a)) return undefined;

  const takeTheSame = a.parameters === b.parameters;
  // With the same parameters, to find a thing is to get it.
  const counts = (word: string): boolean => !takeTheSame || !FINDING.has(word);
  const [onlyA, onlyB] = [only(a.text, b.text).filter(counts), only(b.text, a.text).filter(counts)];
  const [namesA, namesB] = [only(a.name, b.name).filter(counts), only(b.name, a.name).filter(counts)];
  if (namesA.length + namesB.length === 0 && overlap >= (takeTheSame ? 0.25 : 0.4))
    return confusable('their names mean the same, and their descriptions are alike');
  if (a.verb !== b.verb && (counts(a.verb ?? '') || counts(b.verb ?? ''))) return undefined;

  // A deliberate pair swaps one word for another (star, unstar), or adds a word that its name also has.
  const [opensA, opensB] = [only(a.opening, b.opening).filter(counts), only(b.opening, a.opening).filter(counts)];
  if ([...opensA, ...opensB].some((word) => REVERSING.has(word))) return undefined;
  const isContrast = (onlyA.length > 0 && onlyB.length > 0) || (opensA.length > 0 && opensB.length > 0);
  const isNamed = onlyA.some((word) => isInName(word, namesA)) || onlyB.some((word) => isInName(word, namesB));
  // In another language, a word that the name explains cannot be told from one that it does not.
  if (!isNamed && !isContrast && isInKnownLanguage(a.spec) && overlap >= (takeTheSame ? 0.6 : 0.75))
    return confusable('their descriptions are nearly the same');
  const eachFitsBoth = namesA.every((word) => b.opening.has(word)) && namesB.every((word) => a.opening.has(word));
  if (eachFitsBoth && overlap >= 0.5 && a.required === b.required)
    return confusable('each name fits both descriptions');

  const extendsOther = namesA.length === 0 || namesB.length === 0;
  const opensAlike = shared > 5 && (opensA.length === 0 || opensB.length === 0);
  const isEnglish = only(a.name, a.text).length < a.name.size;
  return a.required === b.required &&
    overlap >= 0.6 &&
    ((extendsOther && opensAlike) || (takeTheSame && !isNamed && isEnglish))
    ? { degree: 'overlapping', reason: 'they take the same arguments and their descriptions are alike' }
    : undefined;
}

type Rivalry = Likeness & { tool: Tool; rival: Tool };

/** For each tool, the earlier one that it is most like, if any. */
export const rivalriesOf = memoize((tools: readonly Tool[]): Rivalry[] => {
  const rivalries: Rivalry[] = [];
  const earlier = new Map<number, { tool: Tool; profile: Profile }[]>();
  for (const tool of tools) {
    const profile = profileOf(tool.spec);
    const entry = { tool, profile };
    const known = profile.compared;
    profile.compared = new Map();
    let best: Rivalry | undefined;
    for (const key of profile.keys) {
      const rivals = earlier.get(key);
      if (!rivals) {
        earlier.set(key, [entry]);
        continue;
      }
      for (const rival of rivals) {
        if (best?.degree === 'confusable') break;
        const likeness = known.has(rival.profile) ? known.get(rival.profile) : compare(profile, rival.profile);
        profile.compared.set(rival.profile, likeness);
        if (likeness) best = { ...likeness, tool, rival: rival.tool };
      }
      if (rivals.push(entry) > MAX_RIVALS) rivals.shift();
    }
    if (best) rivalries.push(best);
  }
  return rivalries;
});
