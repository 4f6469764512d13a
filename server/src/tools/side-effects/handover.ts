import { anyOf, firstSentence, proseOf } from '../../base/words/prose';
import { splitName, splitText } from '../../base/words/words';
import type { ToolDefinition } from '../definition';

const VERB = '(?:connect|escalate|forward|hand|pass|route|transfer)s?';
const PERSON = '(?:agent|colleague|human|operator|representative|specialist|supervisor|support)s?';
const USER = '(?:call|caller|chat|conversation|customer|user)';

const BY_NAME = anyOf(
  /\bhand ?(?:off|over) to\b|(?:^|\b(?:agent|human|initiate|request|start) )hand ?(?:off|over)$/,
  /\bescalate(?: to\b|(?: (?:call|case|chat|conversation|issue|ticket))?$)/,
  new RegExp(
    `\\b(?:${VERB}|ask|call|contact|request|speak|talk)(?: (?:${USER}|a|for|live|to|with))* ${PERSON}(?: (?:agent|assistance|help|support|team)s?)?$`,
  ),
);
/** What is passed on must be the user: money and mail go to people too. */
const BY_OPENING = new RegExp(
  `^${VERB}(?: (?:a|current|off|over|the|this))* ${USER}(?: off| over)? (?:to|with)(?: \\w+){0,2} ${PERSON}\\b`,
);

/** Whether a tool passes the user on to someone else. Later sentences do not count: those of other tools speak of people too. */
export const handsOver = ({ name, description }: Pick<ToolDefinition, 'name' | 'description'>): boolean =>
  BY_NAME.test(splitName(name).join(' ')) || BY_OPENING.test(splitText(firstSentence(proseOf(description))).join(' '));
