import { entriesOf, itemsOf, type Json, type Path } from '../../base/json';
import type { Case, ExpectedCall } from './case';

/** In the order in which a conversation goes. */
const CASE_KEYS = [
  ...['id', 'user', 'messages', 'results', 'answers', 'via', 'before', 'confirm', 'expect', 'also'],
  ...['because', 'probe', 'origin', 'disputed'],
];
const CALL_KEYS = ['tool', 'args', 'free'];

/** The longest value that stays on the line of its key, in characters of JSON. */
const MAX_INLINE = 90;
const NAMES = /^cases\/\d+\/(via|before|(expect|also\/\d+)\/\d+\/free)$/;
const DATA = /^cases\/\d+\/(answers$|results\/|(expect|also\/\d+)\/\d+\/args(\/|$))/;

function inOrder(value: object, keys: readonly string[]): Json {
  const entries = entriesOf(value as Json);
  return Object.fromEntries(entries.sort(([a], [b]) => keys.indexOf(a) - keys.indexOf(b)));
}

/** A case with its keys in the order in which they are written. */
export function orderedCase(each: Case): Json {
  const ordered = (calls: ExpectedCall[]): Json[] => calls.map((call) => inOrder(call, CALL_KEYS));
  return inOrder({ ...each, expect: ordered(each.expect), also: each.also?.map(ordered) }, CASE_KEYS);
}

/** Whether the list or object at this place of a case file is written on one line. */
export function isInline(path: Path, value: Json): boolean {
  const keys = path.join('/');
  if (!DATA.test(keys)) return NAMES.test(keys);
  // In brackets, a comma would hide where one sentence ends.
  if (path[2] === 'answers') return itemsOf(value).length === 1;
  const isRecord = path[2] === 'results' && typeof path.at(-1) === 'number';
  return isRecord || JSON.stringify(value).length <= MAX_INLINE;
}
