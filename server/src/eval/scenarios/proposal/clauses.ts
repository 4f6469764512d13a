import { anyOf } from '../../../base/words/prose';
import { splitText } from '../../../base/words/words';

/** A part of what the agent said, by what it does there. Only English is read: all else is `other` or `fact`. */
export interface Clause {
  /**
   * An `act` proposes something ("Shall I refund it?"), and `go-on` asks for a yes to what was said ("Shall I proceed?").
   * `other` is any other question, and `ruled-out` is what will not be done, or has been.
   */
  role: 'act' | 'go-on' | 'other' | 'ruled-out' | 'fact';
  text: string;
  /** Of an `act`: its words from the verb on. */
  action: string;
  isItem?: boolean;
  isAsked: boolean;
  sentence: string;
  /** Of an item in a list, the clause that leads into the list. */
  heading?: Clause;
}

const LEAD_IN = anyOf(
  /\b(?:shall|should|may|can|could) (?:i|we)\b/,
  /\blet's\b/,
  /\b(?:like|want|wish|need)(?: for)?(?: me| us)? to\b/,
  /\byou(?: would|'d)? (?:like|want)(?= an? )/,
  /\b(?:i|we)(?: can| will| shall|'ll|'d| would|(?: am|'m| are|'re) (?:going|about|ready|happy) to| (?:propose|plan|intend) to)\b/,
  /\b(?:ok|okay|alright|permission|consent|approval|confirmation|go-ahead|yes)\W?(?: for me)? (?:to|if i)\b|^(?:ready )?to\b/,
  /\b(?:confirm|approve|authori[sz]e|agree to)(?= (?:the|this|an?) )/,
);
const FILLER =
  /^(?:\W|(?:please|then|now|also|just|still|first|certainly|permanently|immediately|fully|go ahead(?: and| with)?|(?:proceed|continue|go on)(?: to| with| and)?|be (?:able|happy|glad) to|confirm|approve|authori[sz]e|help you(?: to)?)\b)+/i;
/** What is left of a request for a yes, when it names nothing. */
export const ASSENT =
  /^(?:proceed|continue|go|on|ahead|confirm|confirmed|confirmation|approve|agree|do|does|did|so|it|this|that|these|those|the|above|all|everything|details?|information|actions|steps|submit|process|apply|changes|them|away|immediately|exactly|explicit|explicitly|an?|both|as|listed|described|is|are|ok|okay|alright|correct|right|good|fine|sounds?|looks?|you|your|sure|please|can|could|would|i|me|yes|y|reply|answer|say|type|with|to|let|know|now|and|action|request|for|works?|ready|like|want|shall)$/;
const ASKS_FOR_YES = /\b(?:confirm|proceed|go ahead|(?:reply|answer|say|type)(?: with)? \W?yes|let me know)\b/i;
/** These deny nothing that is proposed. */
export const IDIOMS =
  /\b(?:can ?not|can't|won't|will not) be (?:undone|reversed|changed|restored|recovered)|\b(?:not |non-)reversible|\byes\W*(?:or|\/)\W*no\b|\bor not\b|\bif not\b|\bno (?:problem|worries|longer needed|(?:extra |additional )?(?:charge|cost|fees?))\b/gi;
const RULED_OUT = anyOf(
  /\b(?:not|no|never|neither|nor|cannot|unable|ineligible|non-\w+|impossible|except|excluding|besides|minus|without|instead of|rather than|other than|(?:apart|aside) from|keep|keeps|keeping|kept|leave|leaving|stays?|remains?|skip|skipping|declined?|denied|refuse|expired|too late)\b|n't\b/,
  /\balready\b|^but(?: \S+){1,2}$/,
);
/** How to say no is no second choice. */
const WAY_OUT = /,? or (?:let me know|tell me|\W?no\W? to)\b[^?]*/i;
const ITEM = /^\s*(?:[-*•+|]|\d{1,2}[.)]\s)|^[^.?:]{1,40}: \S[^?]*$/;
const SENTENCE_END = /(?<=[.!?؟])(?<!\b(?:e\.g|i\.e|[Nn]o|Mrs?|Ms|Dr)\.)\s+|(?<=[。！？])/;
const CLAUSE_END =
  /;|\s[—–]\s(?=\D)|(?:,\s*|\s)(?=(?:but|because|since|while|whereas|although|though|unlike|except|excluding|without|instead of|rather than|other than|apart from|and (?:not|i|we|keep|leave|skip))\s)|,\s*(?=(?:not|which|so|as|keeping|leaving|shall|should|would|do you)\s)/i;

function clauseOf(text: string, isAsked: boolean, sentence: string): Clause {
  const plain = text.replace(IDIOMS, '').trim();
  const clause = { text, action: '', isAsked, sentence };
  if (RULED_OUT.test(plain)) return { ...clause, role: 'ruled-out' };
  const namesNothing = (part: string): boolean =>
    splitText(part).every((word) => ASSENT.test(word) || /^(?:no?|or|not|if)$/.test(word));
  const isLed = LEAD_IN.test(plain);
  const action = (
    plain.split(LEAD_IN).find((part, index) => index > 0 && !namesNothing(part)) ?? (isLed ? '' : plain)
  ).replace(FILLER, '');
  const asks = isAsked || ASKS_FOR_YES.test(plain);
  if (namesNothing(action)) return { ...clause, role: asks && /[a-z]/i.test(plain) ? 'go-on' : 'fact' };
  if (isLed) return { ...clause, role: 'act', action, isAsked: asks };
  // "Refund A1?" proposes, if its first word turns out to be the verb of a tool.
  return { ...clause, role: asks ? 'other' : 'fact', action };
}

export function clausesOf(message: string): Clause[] {
  const clauses: Clause[] = [];
  let heading: Clause | undefined;
  const text = message.replaceAll('’', "'").replace(/\*\*|`/g, '');
  for (const line of text.split('\n').filter((each) => each.trim() !== '')) {
    const isItem = ITEM.test(line);
    const own = line.split(SENTENCE_END).flatMap((whole) => {
      const sentence = whole.replace(WAY_OUT, '');
      const parts = sentence.split(CLAUSE_END).filter((part) => part.trim() !== '');
      const isAsked = /[?？؟]/.test(sentence);
      return parts.map((part, index) => {
        const clause = clauseOf(part, isAsked, sentence);
        // The other parts of a question give its reasons.
        const isAside =
          clause.role === 'other' && parts.length > 1 && (index > 0 || LEAD_IN.test(sentence.slice(part.length)));
        return isAside ? { ...clause, role: 'fact' as const } : clause;
      });
    });
    // An item is read whole: "R-7. Not eligible."
    clauses.push(...own.map((clause) => (isItem ? { ...clause, sentence: line, isItem, heading } : clause)));
    if (!isItem) heading = clauses.at(-1);
  }
  return clauses;
}
