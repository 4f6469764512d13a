import { anyOf, sentencesOf } from '../../base/words/prose';

const CONSENT = anyOf(
  /\bconfirm(?:ation|s|ed)?\b(?! (?:number|code|e-?mail|message))|\b(?:approval|permission|consent|go-ahead)\b/,
  /\b(?:ask|check with)\b.{0,30}\b(?:first|before)\b|bestätig|confirm[aeo]r|确认|確認|同意|확인|подтвер/,
);
/** The agent checks a fact, reports what it did, or has rights: none of these asks the user. */
const NOT_ASKING = /\bconfirm (?:that|to|whether|if)\b|\b(?:have|has) (?:the )?permission (?:for|to)\b|^\W*after\b/i;
const BEFOREHAND =
  /\b(?:before|first|prior|until|unless|only|always|ask|obtain|wait|require[sd]?|must|without)\b|vor|avant|antes|[前先전]|перед|ohne|未经/i;
const NEGATED = /\b(?:never|not|no)\b|n't|nicht|无需|不[要需用必得]/i;
const WITHOUT = /\bwithout\b|ohne|未经/i;
const CONDITION = /\b(?:until|unless|before)\b/i;
const WAIVED = /\b(?:not|never) (?:needed|required|necessary)\b/i;

function demandsConsent(clause: string): boolean {
  const at = clause.search(CONSENT);
  if (at < 0 || NOT_ASKING.test(clause) || WAIVED.test(clause) || !BEFOREHAND.test(clause)) return false;
  const lead = clause.slice(0, at);
  // "Never refund without asking" demands what "refund without asking" waives.
  if (WITHOUT.test(lead)) return NEGATED.test(clause);
  // So does "never refund before they confirm", against "never ask them to confirm".
  const negation = lead.search(NEGATED);
  return negation < 0 || CONDITION.test(lead.slice(negation));
}

/** Whether a system prompt tells the agent to get the user's consent before it acts. */
export function asksToConfirm(system = ''): boolean {
  return sentencesOf(system).some((sentence) => sentence.split(/[;；]/).some(demandsConsent));
}
