import { splitName } from '../../base/words/words';

const HANDS_OVER = new RegExp(
  [
    /\bhand ?(?:off|over) to\b|(?:^|\b(?:agent|human|initiate|request|start) )hand ?(?:off|over)$/,
    /\bescalate(?: to\b|(?: (?:call|case|chat|conversation|issue|ticket))?$)/,
    /\b(?:ask|call|connect|contact|request|speak|talk|transfer)(?: (?:a|call|chat|customer|for|live|to|with))* (?:human|support|agent|operator|representative)s?(?: (?:agent|help|support|team)s?)?$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** Whether a tool passes the user on to someone else. Only its name counts: descriptions of other tools speak of people too. */
export const handsOver = (name: string): boolean => HANDS_OVER.test(splitName(name).join(' '));
