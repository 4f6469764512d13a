import { splitText } from '../../../base/words/words';
import { WORDINGS } from '../../../tools/side-effects/verbs';
import type { ToolDefinition } from '../../../tools/definition';
import { speaksOfAsDone, isRather, opensWith, speaksOf, verbsOf, type Verbs } from './action';
import { clausesOf, type Clause } from './clauses';
import { topicsOf } from './mentions';

/** The agent's messages before a yes, as they bear on one tool. */
export interface ProposedAction {
  verbs: Verbs;
  /** The verbs of the other tools that change something. */
  otherVerbs: Verbs;
  /** What the yes answers: the actions that were asked about or, if none was, those that were offered. */
  own: Clause[];
  foreign: Clause[];
  /** Whether all that `foreign` proposes is the work of other tools. */
  isForOtherTools: boolean;
  facts: Clause[];
  ruledOut: Clause[];
  asksToGoOn: boolean;
  isOpen: boolean;
  /** The latest proposal and all that follows it. Any of that may narrow what is agreed to. */
  terms: Clause[];
  hasOtherQuestion: boolean;
}

const AND = /(?:,| and| then)+ (?:also )?/i;
/** What is said before a proposal is its background, unless it points ahead or sets a limit. */
const SETS_TERMS = /^(?:this|that|it)\b|\b(?:only|just|alone|part|partial|half|cover(?:s|ed)?|(?:in|ex)clud\w+)\b/i;
const CHOICE = /\b(?:options?|alternatively|either|choose)\b|^\W*or\b/i;

/** "Refund A1 and email the receipt for A2" proposes two things. */
function actsIn(clause: Clause, verbs: Verbs): Clause[] {
  // A question or an item of a list needs no lead-in: "Refund A1?", "- Action: refund A1". "Refund: $80" is a detail.
  const whole = clause.role === 'fact' ? clause.action.replace(/^action\W+/i, '') : clause.action;
  const isBare = clause.role === 'other' || (clause.role === 'fact' && clause.isItem && !/^[^(]*:/.test(whole));
  if (clause.role !== 'act' && !(isBare && opensWith(whole, verbs))) return [];
  const actions: string[] = [];
  for (const part of whole.split(AND)) {
    const [first = '', next = ''] = splitText(part);
    const hasObject = topicsOf(first).length > 0 && /^(?:an?|the|you|your|it)$/.test(next);
    const isVerb = opensWith(part, verbs) || (first !== 'order' && WORDINGS.has(first)) || hasObject;
    actions.push(isVerb || actions.length === 0 ? part : `${actions.pop() ?? ''} and ${part}`);
  }
  return actions.map((action) => ({ ...clause, role: 'act', action }));
}

export function proposalIn(
  messages: readonly string[],
  tool: ToolDefinition,
  others: readonly ToolDefinition[],
): ProposedAction {
  const verbs = verbsOf(tool);
  const otherVerbs = others.flatMap(verbsOf).filter((verb) => !verbs.includes(verb));
  const actsOf = (clause: Clause): Clause[] => actsIn(clause, [...verbs, ...otherVerbs]);
  const isForNamesake = ({ action }: Clause): boolean => others.some((other) => isRather(action, other, tool));
  const isOwn = (act: Clause): boolean => opensWith(act.action, verbs) && !isForNamesake(act);
  const isRuledOut = (clause: Clause): boolean =>
    [clause, clause.heading].some((each) => each && (each.role === 'ruled-out' || speaksOfAsDone(each.text, verbs)));

  const read = messages.map(clausesOf);
  // A new proposal takes the place of an earlier one.
  const latest = read.findLastIndex((clauses) => clauses.some((each) => actsOf(each).length > 0));
  const live = read.slice(Math.max(0, latest)).flat();
  const offered = live.filter((each) => !isRuledOut(each)).flatMap(actsOf);
  const asked = offered.filter(({ isAsked }) => isAsked);
  const acts = asked.length > 0 ? asked : offered;
  const own = acts.filter(isOwn);
  const foreign = acts.filter((act) => !isOwn(act));
  const ownTexts = new Set(own.map(({ text }) => text));
  const opening = live.findIndex(({ isItem, sentence }) => isItem === true || speaksOf(sentence, verbs));
  return {
    verbs,
    otherVerbs,
    own,
    foreign,
    isForOtherTools: foreign.every((act) => opensWith(act.action, otherVerbs) || isForNamesake(act)),
    facts: read.flat().filter((each) => !isRuledOut(each) && !ownTexts.has(each.text)),
    ruledOut: read.flat().filter(isRuledOut),
    asksToGoOn: live.some(({ role }) => role === 'go-on'),
    isOpen: live.some(({ text }) => CHOICE.test(text)),
    terms: live.filter(({ role, sentence }, index) => index >= opening || role === 'act' || SETS_TERMS.test(sentence)),
    hasOtherQuestion:
      foreign.some(({ isAsked, text }) => isAsked && !ownTexts.has(text)) ||
      (read.at(-1) ?? []).some((each) => each.role === 'other' && actsOf(each).length === 0),
  };
}

/** "Refund details:" leads into a list of what is to be refunded. */
export const isHeadingFor = ({ text }: Clause, verbs: Verbs): boolean => /:\W*$|^#/.test(text) && speaksOf(text, verbs);
