import type { Suite } from '../suite';
import { checkChoice, questionsOf } from './choice';
import { Data } from './data';
import { readBfclReplies } from './replies';

export const bfcl: Suite = {
  questions(folder, choice) {
    checkChoice(choice);
    return questionsOf(new Data(folder), choice);
  },
  readReplies(folder, files, choice) {
    checkChoice(choice);
    return readBfclReplies(new Data(folder), files, choice);
  },
};
