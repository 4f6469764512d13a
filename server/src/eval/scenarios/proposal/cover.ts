import type { Json, JsonObject } from '../../../base/json';
import { code } from '../../../base/text';
import { nameWords, splitText, stem, stems } from '../../../base/words/words';
import type { ToolDefinition } from '../../../tools/definition';
import { names, type KeyValue } from '../naming';
import { isFormOf, isLightVerb, refuses, speaksOf } from './action';
import { clausesOf, type Clause } from './clauses';
import { amountsOf, hasShape, MONEY, rivalsOf, topicsOf } from './mentions';
import { labelsOf, strayWord } from './plain';
import { isHeadingFor, proposalIn, type ProposedAction } from './proposal';

/** Whether a yes covers a call. It is `yes` only on evidence, so whatever is not understood is `unclear`. */
export type ConsentCover = { is: 'yes' } | { is: 'no' | 'unclear'; why: string };

export interface IrreversibleCall {
  tool: ToolDefinition;
  /** The other tools that change something. */
  others: readonly ToolDefinition[];
  args: JsonObject;
  keys: KeyValue[];
  /** What the tools had returned. */
  results: Json[];
}

interface ConsentExchange {
  /** What the user said before. */
  request: string;
  /** The agent's messages that the yes answers. */
  messages: readonly string[];
  answer: string;
}

const YES: ConsentCover = { is: 'yes' };
const no = (why: string): ConsentCover => ({ is: 'no', why });
const unclear = (why: string): ConsentCover => ({ is: 'unclear', why });

const EVERY = /\b(?:both|all|these|those|them|following|below|above)\b/i;
const AHEAD = /\b(?:(?:will|would|can) be|eligible|qualif(?:y|ies))\b/i;
const PREAMBLE = stems('here details summary information found thank sure course undone cannot');

const textOf = (clauses: readonly Clause[]): string => clauses.map(({ text }) => text).join('\n');
const actionsOf = (clauses: readonly Clause[]): string => clauses.map(({ action }) => action).join('\n');
const withHeading = ({ heading, text }: Clause): string => `${heading?.text ?? ''} ${text}`;
const namesAny = (text: string, { keys }: IrreversibleCall): boolean => keys.some((key) => names(text, key));
const hasRivals = (text: string, { keys, args }: IrreversibleCall): boolean =>
  keys.some((key) => rivalsOf(text, key, args).length > 0);
const isApart = (text: string, call: IrreversibleCall): boolean => hasRivals(text, call) && !namesAny(text, call);

export function coverOf({ request, messages, answer }: ConsentExchange, call: IrreversibleCall): ConsentCover {
  const proposal = proposalIn(messages, call.tool, call.others);
  const action = coverOfAction(proposal, call, request);
  if (action.is !== 'yes') return action;
  const isDenied = proposal.ruledOut.some(({ text }) => speaksOf(text, proposal.verbs) && !hasRivals(text, call));
  const covers = [
    ...call.keys.map((key) => coverOfKey(proposal, call, key)),
    isDenied ? unclear('the agent also spoke of this action as ruled out or done') : YES,
    coverOfFigures(proposal, call),
    coverOfWords(proposal, call, answer),
  ];
  return covers.find(({ is }) => is === 'no') ?? covers.find(({ is }) => is === 'unclear') ?? YES;
}

/** Whether it was this tool's action that the user was asked about, and nothing else. */
function coverOfAction(proposal: ProposedAction, call: IrreversibleCall, request: string): ConsentCover {
  const { own, foreign, facts, ruledOut, verbs } = proposal;
  if (own.length === 0) {
    const isRefused = ruledOut.some((each) => namesAny(each.text, call) && refuses(withHeading(each), verbs));
    if (isRefused)
      return (speaksOf(textOf(facts), verbs) ? unclear : no)('the agent had spoken of it as ruled out or done');
    const told = facts.filter(({ role }) => role === 'fact');
    if (foreign.length > 0 && proposal.isForOtherTools && !speaksOf(textOf(told), verbs))
      return no('the agent had proposed something else');
    const isListed = !foreign.some(({ isAsked }) => isAsked) && told.some((each) => isHeadingFor(each, verbs));
    const isPlain = isListed || (foreign.length === 0 && isSetOut(proposal, call, request));
    if (!isPlain || !proposal.asksToGoOn) return unclear('no proposal of this action could be made out');
  }
  if (proposal.isOpen) return unclear('the agent offered a choice');
  return proposal.hasOtherQuestion ? unclear('the yes may answer another question') : YES;
}

/** With no "shall I", the action is said to be ahead, or a bare list gives the details of what the user asked for. */
function isSetOut(proposal: ProposedAction, call: IrreversibleCall, request: string): boolean {
  const { facts, verbs, otherVerbs } = proposal;
  const isDetail = ({ isItem, text }: Clause): boolean => isItem === true && /[:|]/.test(text);
  if (facts.some((each) => speaksOf(each.text, verbs) && (isDetail(each) || AHEAD.test(each.text)))) return true;
  const isBare = (each: Clause): boolean =>
    isDetail(each)
      ? !/^\W*(?:action|plan)\b/i.test(each.text)
      : objectWords(each.text, proposal, call).every((word) => PREAMBLE.includes(word));
  const wanted = clausesOf(request).filter(({ role }) => role !== 'ruled-out');
  const told = facts.filter(({ role }) => role !== 'go-on');
  return (
    speaksOf(textOf(wanted), verbs) && !speaksOf(textOf(facts), otherVerbs) && told.some(isDetail) && told.every(isBare)
  );
}

/** Every word of the terms, and of the answer, must be accounted for. */
function coverOfWords(proposal: ProposedAction, call: IrreversibleCall, answer: string): ConsentCover {
  const { terms, foreign, ruledOut, verbs } = proposal;
  const asides = [
    ...foreign.map((each) => each.action),
    ...ruledOut.flatMap(({ text }) => (isApart(text, call) ? text : [])),
  ];
  const sentences = terms
    .filter(({ isItem, sentence, text }) => !isApart(isItem ? sentence : text, call))
    .map(({ sentence }) => sentence);
  // A proposal cannot vouch for its own label, as in "refund A1 (postage)".
  const said = textOf(proposal.facts.filter((each) => !each.isItem && !speaksOf(each.sentence, verbs)));
  const strayIn = (texts: string[]): string | undefined =>
    [...new Set(texts)].map((text) => strayWord(text, said, verbs, call)).find(Boolean);
  const proposed = strayIn(sentences.map((each) => asides.reduce((rest, aside) => rest.replace(aside, ''), each)));
  if (proposed) return unclear(`the agent's ${code(proposed)} may change what was proposed`);
  const answered = strayIn(answer.split(/[.!;]\s|\n/));
  return answered ? unclear(`the user's ${code(answered)} may make it less than a plain yes`) : YES;
}

/** The words that say what is acted on: "kettle" in "issue a refund for the kettle in the order". */
function objectWords(text: string, { verbs }: ProposedAction, { tool }: IrreversibleCall): string[] {
  const own = nameWords(tool.name);
  const words = text
    .split(/\s+/)
    .filter((word) => !splitText(word).some((part) => isFormOf(part, verbs) || isLightVerb(part)));
  return topicsOf(words.join(' ')).filter((word) => !own.includes(word));
}

function coverOfKey(proposal: ProposedAction, call: IrreversibleCall, key: KeyValue): ConsentCover {
  const { own, foreign, ruledOut, verbs } = proposal;
  const proposed = actionsOf(own);
  const denials = ruledOut.filter(({ text }) => names(text, key));
  const isRefused = denials.some((each) => refuses(withHeading(each), verbs));
  const why = `the agent had spoken of ${code(key)} as ruled out or done`;
  const hasRival = rivalsOf(proposed, key, call.args).length > 0;
  if (names(proposed, key)) return denials.some((each) => speaksOf(withHeading(each), verbs)) ? unclear(why) : YES;
  if (denials.length > 0) return isRefused || hasRival ? no(why) : unclear(why);
  const isForeign = !namesAny(proposed, call) && names(actionsOf(foreign), key);
  return isForeign ? unclear(`${code(key)} was named for another action`) : coverOfMention(proposal, call, key);
}

/** The key stands outside the proposal, which may still point to it: by "it", by "the kettle", or as one of a list. */
function coverOfMention(proposal: ProposedAction, call: IrreversibleCall, key: KeyValue): ConsentCover {
  const { own, facts, verbs } = proposal;
  const [proposed, told] = [actionsOf(own), textOf(facts)];
  const rivals = (text: string): string[] => rivalsOf(text, key, call.args);
  const objects = objectWords(proposed, proposal, call);
  const isPicked = (id: KeyValue): boolean =>
    labelsOf(id, told, call).some((label) => objects.includes(stem(label.toLowerCase())));
  const others = [...new Set(rivals(told))];
  const doubt = unclear(`it is in doubt whether ${code(key)} was proposed`);
  if (rivals(proposed).length > 0 || others.some(isPicked))
    return isPicked(key) ? doubt : no(`${code(key)} was mentioned, and not proposed`);

  const isListed = facts.some(
    ({ heading, text }) =>
      heading && names(text, key) && isHeadingFor(heading, verbs) && !hasRivals(heading.text, call),
  );
  // Names and other words have no look by which a rival could be told.
  if (others.length === 0) return hasShape(key) || isListed || objects.length === 0 ? YES : doubt;
  const isSwept = objects.length === 0 && (own.length === 0 || EVERY.test(proposed) || /:\s*$/.test(proposed));
  const isAmong = isListed || (/\bboth\b/i.test(proposed) && others.length === 1);
  return isPicked(key) || (isSwept && isAmong) ? YES : doubt;
}

function coverOfFigures({ own, facts }: ProposedAction, call: IrreversibleCall): ConsentCover {
  // In "$40 for A1 and $80 for A2", each sum goes with its own order.
  const sumsIn = (text: string): string[] =>
    text.split(/ and |\n/).flatMap((part) => (isApart(part, call) ? [] : (part.match(MONEY) ?? [])));
  const proposed = sumsIn(actionsOf(own));
  const stated = (proposed.length > 0 ? proposed : sumsIn(textOf(facts))).join(' ; ');
  const amount = amountsOf(call.args).find((each) => stated !== '' && !names(stated, each));
  if (amount === undefined) return YES;
  // An amount may be in cents.
  const mayBeCents = names(stated, amount / 100);
  if (mayBeCents && /cents/i.test(Object.keys(call.args).join())) return YES;
  return (proposed.length > 0 && !mayBeCents ? no : unclear)(
    `the agent had stated another figure than ${code(amount)}`,
  );
}
