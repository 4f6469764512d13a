import { memoize } from '../../../base/collections';
import type { Reply } from '../../../models/model';
import type { Marked, Question } from '../suite';
import { acebenchAnswers, acebenchTools } from './answers';
import { isMultiTurn, isSpecialCategory } from './categories';
import type { AcebenchRow } from './data';
import { decodeAcebenchReply, withCalls } from './decode';
import { checkNormal } from './normal';
import { requestFor } from './prompt';
import { checkSpecial } from './special';

const tools = memoize(acebenchTools);
const answers = memoize(acebenchAnswers);
const request = memoize(requestFor);

/** `textOf` picks what is judged from a reply. */
export function questionOf(row: AcebenchRow, textOf = (reply: Reply): string => reply.text): Question {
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

function mark(row: AcebenchRow, written: Reply): Marked {
  const { category } = row.entry;
  const calls = decodeAcebenchReply(written.text, isMultiTurn(category));
  const reply = withCalls(written, calls, row.docs);
  if (isSpecialCategory(category)) {
    return { official: checkSpecial(written.text, row.groundTruth, category), reply, byWords: true };
  }
  return { official: calls ? checkNormal(calls, row.exact('groundTruth'), row.docs) : 'wrong_output_format', reply };
}
