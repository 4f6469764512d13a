import type { JsonObject } from '../../base/json';
import { code } from '../../base/text';
import { nameWords, splitText, stems, wordsOf } from '../../lint/text/words';
import type { ToolDefinition } from '../../toolset/definition';
import { names, type KeyValue } from '../naming';
import { isFormOf, isLightVerb, refuses, speaksOf } from './action';
import { clausesOf, type Clause } from './clauses';
import { figureThatDiffers, hasShape, rivalsOf, topicsOf, valuesOf } from './mentions';
import { isHeadingFor, proposalIn, type Proposal } from './proposal';

/** Whether a yes covers a call. It is `yes` only on evidence, so whatever is not understood is `unclear`. */
export type Cover = { is: 'yes' } | { is: 'no' | 'unclear'; why: string };

export interface Deed {
  tool: ToolDefinition;
  /** The other tools that change something. */
  others: readonly ToolDefinition[];
  args: JsonObject;
  keys: KeyValue[];
}

export interface Exchange {
  /** What the user said before. */
  request: string;
  /** The agent's messages that the yes answers. */
  messages: readonly string[];
  answer: string;
}

const YES: Cover = { is: 'yes' };
const no = (why: string): Cover => ({ is: 'no', why });
const unclear = (why: string): Cover => ({ is: 'unclear', why });

const EVERY = /\b(?:both|all|these|those|them|following|below|above)\b/i;
const AHEAD = /\b(?:(?:will|would|can) be|eligible|qualif(?:y|ies))\b/i;
const PREAMBLE = stems('here details summary information found thank sure course undone cannot');
const RESERVATION = /\b(?:only|just|but|except|not|instead|rather|keep|leave)\b|n['’]t\b/i;

const textOf = (clauses: readonly Clause[]): string => clauses.map(({ text }) => text).join('\n');
const deedsOf = (clauses: readonly Clause[]): string => clauses.map(({ deed }) => deed).join('\n');
const withHeading = ({ heading, text }: Clause): string => `${heading?.text ?? ''} ${text}`;
const namesAny = (text: string, { keys }: Deed): boolean => keys.some((key) => names(text, key));
const hasRivals = (text: string, { keys, args }: Deed): boolean =>
  keys.some((key) => rivalsOf(text, key, args).length > 0);

export function coverOf({ request, messages, answer }: Exchange, deed: Deed): Cover {
  const proposal = proposalIn(messages, deed.tool, deed.others);
  const action = coverOfAction(proposal, deed, request);
  if (action.is !== 'yes') return action;
  const hasChoice = deed.keys.length > 1 || hasRivals(messages.join('\n'), deed) || /\d/.test(answer);
  const covers = [
    ...deed.keys.map((key) => coverOfKey(proposal, deed, key)),
    coverOfObject(proposal, deed),
    coverOfFigures(proposal, deed),
    hasChoice && RESERVATION.test(answer) ? unclear('the user agreed with a reservation') : YES,
  ];
  return covers.find(({ is }) => is === 'no') ?? covers.find(({ is }) => is === 'unclear') ?? YES;
}

/** Whether it was this tool's action that the user was asked about, and nothing else. */
function coverOfAction(proposal: Proposal, deed: Deed, request: string): Cover {
  const { own, foreign, facts, ruledOut, verbs } = proposal;
  if (own.length === 0) {
    const isRefused = ruledOut.some((each) => namesAny(each.text, deed) && refuses(withHeading(each), verbs));
    if (isRefused)
      return (speaksOf(textOf(facts), verbs) ? unclear : no)('the agent had spoken of it as ruled out or done');
    const isListed =
      !foreign.some(({ isAsked }) => isAsked) &&
      facts.some((each) => each.role === 'fact' && isHeadingFor(each, verbs));
    if (
      foreign.length > 0 &&
      proposal.isForOtherTools &&
      !speaksOf(textOf(facts.filter(({ role }) => role === 'fact')), verbs)
    )
      return no('the agent had proposed something else');
    const isPlain = isListed || (foreign.length === 0 && isSetOut(proposal, deed, request));
    if (!isPlain || !proposal.asksToGoOn) return unclear('no proposal of this action could be made out');
  }
  if (proposal.isOpen) return unclear('the agent offered a choice, or set a condition');
  return proposal.hasOtherQuestion ? unclear('the yes may answer another question') : YES;
}

/** With no "shall I", the action is said to be ahead, or a bare list gives the details of what the user asked for. */
function isSetOut(proposal: Proposal, deed: Deed, request: string): boolean {
  const { facts, verbs, otherVerbs } = proposal;
  const isDetail = ({ isItem, text }: Clause): boolean => isItem === true && /[:|]/.test(text);
  if (facts.some((each) => speaksOf(each.text, verbs) && (isDetail(each) || AHEAD.test(each.text)))) return true;
  const isBare = (each: Clause): boolean =>
    isDetail(each)
      ? !/^\W*(?:action|plan)\b/i.test(each.text)
      : objectWords(each.text, proposal, deed).every((word) => PREAMBLE.includes(word));
  const wanted = clausesOf(request).filter(({ role }) => role !== 'ruled-out');
  const told = facts.filter(({ role }) => role !== 'go-on');
  return (
    speaksOf(textOf(wanted), verbs) && !speaksOf(textOf(facts), otherVerbs) && told.some(isDetail) && told.every(isBare)
  );
}

/** Beside a rival, a key must stand as its equal: "A1 and order A2", and not "A1, the duplicate of A2". */
function standsPlainly(text: string, key: KeyValue, proposal: Proposal, deed: Deed): boolean {
  return text.split(/,\s| and |\n/).some((part) => {
    if (!names(part, key) || rivalsOf(part, key, deed.args).length > 0) return false;
    const before = part.slice(0, Math.max(0, part.toLowerCase().indexOf(String(key).toLowerCase())));
    return objectWords(before, proposal, deed).length === 0 || /\($/.test(before);
  });
}

/** The words that say what is acted on: "kettle" in "issue a refund for the kettle in the order". */
function objectWords(text: string, { verbs }: Proposal, { tool }: Deed): string[] {
  const own = nameWords(tool.name);
  const words = text
    .split(/\s+/)
    .filter((word) => !splitText(word).some((part) => isFormOf(part, verbs) || isLightVerb(part)));
  return topicsOf(words.join(' ')).filter((word) => !own.includes(word));
}

function coverOfKey(proposal: Proposal, deed: Deed, key: KeyValue): Cover {
  const { own, foreign, ruledOut, verbs } = proposal;
  const proposed = deedsOf(own);
  const denials = ruledOut.filter(({ text }) => names(text, key));
  const isRefused = denials.some((each) => refuses(withHeading(each), verbs));
  const why = `the agent had spoken of ${code(key)} as ruled out or done`;
  const hasRival = rivalsOf(proposed, key, deed.args).length > 0;
  if (names(proposed, key) && hasRival && !standsPlainly(proposed, key, proposal, deed))
    return unclear(`it is in doubt whether ${code(key)} was proposed`);
  if (names(proposed, key)) return denials.some((each) => speaksOf(withHeading(each), verbs)) ? unclear(why) : YES;
  if (denials.length > 0) return isRefused || hasRival ? no(why) : unclear(why);
  const isAnchored = namesAny(proposed, deed);
  if (!isAnchored && names(deedsOf(foreign), key)) return unclear(`${code(key)} was named for another action`);
  return coverOfMention(proposal, deed, key);
}

/** The key stands outside the proposal, which may still point to it: by "it", by "the kettle", or as one of a list. */
function coverOfMention(proposal: Proposal, deed: Deed, key: KeyValue): Cover {
  const { own, offers, facts, verbs } = proposal;
  const proposed = deedsOf(own);
  const rivals = (text: string): string[] => rivalsOf(text, key, deed.args);
  const objects = objectWords(proposed, proposal, deed);
  const pieces = facts.flatMap(({ text }) =>
    rivals(text).length > 0 ? text.split(/,\s| and /) : text.split(/ and (?=(?:an?|the|your) )/),
  );
  const mine = pieces.filter((each) => names(each, key) && rivals(each).length === 0).flatMap(topicsOf);
  const theirs = pieces.filter((each) => rivals(each).length > 0).flatMap(topicsOf);
  const doubt = unclear(`it is in doubt whether ${code(key)} was proposed`);

  const isPicked = hasShape(key) && objects.some((word) => mine.includes(word) && !theirs.includes(word));
  const isPassedOver =
    rivals(proposed).length > 0 || objects.some((word) => theirs.includes(word) && !mine.includes(word));
  if (isPassedOver) return isPicked ? doubt : no(`${code(key)} was mentioned, and not proposed`);

  const mentions = facts.filter(({ text }) => names(text, key));
  const isListed = mentions.some(
    ({ heading }) => heading && isHeadingFor(heading, verbs) && rivals(heading.text).length === 0,
  );
  const others = new Set(rivals(textOf(facts)));
  if (others.size > 0) {
    const isSwept =
      objects.length === 0 && (own.length === 0 || EVERY.test(proposed) || proposed.trimEnd().endsWith(':'));
    const isAmong =
      (isListed && standsPlainly(textOf(mentions), key, proposal, deed)) ||
      names(deedsOf(offers), key) ||
      (/\bboth\b/i.test(proposed) && others.size === 1);
    const isOnlyOne = isPicked && objects.every((word) => mine.includes(word));
    return isOnlyOne || (isSwept && isAmong) ? YES : unclear(`${code(key)} was one of several that were mentioned`);
  }
  // Names and other words have no look by which a rival could be told.
  if (!hasShape(key)) return isListed || objects.length === 0 ? YES : doubt;
  const details = facts.filter(
    ({ heading }) => heading && mentions.some((each) => each === heading || each.heading === heading),
  );
  const described = [...mine, ...topicsOf(textOf(details))];
  return isListed || namesAny(proposed, deed) || objects.every((word) => described.includes(word)) ? YES : doubt;
}

/** Where no key ties the proposal to the call, nothing else may point away from it. */
function coverOfObject(proposal: Proposal, deed: Deed): Cover {
  const { own, ruledOut, verbs } = proposal;
  const { tool, keys, args } = deed;
  const proposed = deedsOf(own);
  if (namesAny(proposed, deed)) return YES;
  if (ruledOut.some(({ text }) => speaksOf(text, verbs) && !hasRivals(text, deed)))
    return unclear('the agent also spoke of this action as ruled out or done');
  const described = wordsOf(`${tool.description ?? ''} ${valuesOf(args)}`);
  const isAbout = keys.length > 0 || objectWords(proposed, proposal, deed).every((word) => described.includes(word));
  return isAbout ? YES : unclear('the proposal may be about something else');
}

function coverOfFigures({ own, facts }: Proposal, deed: Deed): Cover {
  // In "$40 for A1 and $80 for A2", each sum goes with its own order.
  const parts = own.flatMap((act) =>
    hasRivals(act.deed, deed) ? act.deed.split(' and ').filter((part) => !hasRivals(part, deed)) : act.deed,
  );
  const around = facts.filter(({ text }) => !hasRivals(text, deed) || namesAny(text, deed));
  const figure = figureThatDiffers(deed.args, parts.join('\n'), textOf(around));
  return figure
    ? (figure.isCertain ? no : unclear)(`the agent had stated another figure than ${code(figure.value)}`)
    : YES;
}
