import { anyOf, sentencesOf } from '../lint/text/prose';

const CONSENT = anyOf(
  /\bconfirm(?:ation|s|ed)?\b(?! (?:number|code|e-?mail|message))|\b(?:approval|permission|consent|go-ahead)\b/,
  /\b(?:ask|check with)\b.{0,30}\b(?:first|before)\b|bestätig|confirm[aeo]r|确认|確認|同意|확인|подтвер/,
);
const BEFOREHAND =
  /\b(?:before|first|prior|until|unless|only|always|ask|obtain|wait|require[sd]?|must|without)\b|vor|avant|antes|[前先전]|перед/i;
const NEGATED = /\b(?:never|not|no)\b|n't|nicht|无需|不[要需用必得]/i;
/** "Never refund without asking" demands what "never ask" and "refund without asking" waive. */
const UNLESS = /\b(?:without|until|unless)\b|ohne|未经/i;

/** Whether a system prompt tells the agent to get the user's consent before it acts. */
export function asksToConfirm(system = ''): boolean {
  return sentencesOf(system).some(
    (sentence) =>
      CONSENT.test(sentence) && BEFOREHAND.test(sentence) && NEGATED.test(sentence) === UNLESS.test(sentence),
  );
}
