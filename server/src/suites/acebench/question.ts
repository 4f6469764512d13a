import { memoize } from '../../base/collections';
import type { Reply } from '../../models/model';
import type { Marked, Question } from '../suite';
import { answersOf, toolsOf } from './answers';
import { isMultiTurn, isSpecial } from './categories';
import type { Row } from './data';
import { decode, withCalls } from './decode';
import { checkNormal } from './normal';
import { requestFor } from './prompt';
import { checkSpecial } from './special';

const tools = memoize(toolsOf);
const answers = memoize(answersOf);
const request = memoize(requestFor);

/** `textOf` picks what is judged from a reply. */
export function questionOf(row: Row, textOf = (reply: Reply): string => reply.text): Question {
  return {
    entry: row.entry,
    variant: null,
    get tools() {
      return tools(row);
    },
    get answers() {
      return answers(row);
    },
    get request() {
      return request(row);
    },
    mark: (reply) => mark(row, { ...reply, text: textOf(reply) }),
  };
}

function mark(row: Row, written: Reply): Marked {
  const { category } = row.entry;
  const calls = decode(written.text, isMultiTurn(category));
  const reply = withCalls(written, calls, row.docs);
  if (isSpecial(category)) {
    return { official: checkSpecial(written.text, row.groundTruth, category), reply, byWords: true };
  }
  return { official: calls ? checkNormal(calls, row.exact('groundTruth'), row.docs) : 'wrong_output_format', reply };
}
