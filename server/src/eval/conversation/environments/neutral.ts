import { leavesOf } from '../../../base/json';
import { splitText } from '../../../base/words/words';
import type { Case } from '../../cases/case';
import type { Environment } from '../environment';

/** They report success, since "nothing found" would be a good reason to stop. */
const RESULTS = ['The call succeeded. Its result is left out here; carry on with the request.', 'Done. Go ahead.'];

const wordsIn = (text: string): string => ` ${splitText(text).join(' ')} `;

/** Answers every call, with a result that holds no value that the case expects. */
export function neutralResults({ expect, also = [] }: Case): Environment {
  return {
    call() {
      const values = [expect, ...also].flat().flatMap(({ args }) => leavesOf(args));
      const expected = values.filter((value) => typeof value === 'string').map(wordsIn);
      const result = RESULTS.find((text) => !expected.some((value) => wordsIn(text).includes(value))) ?? '{}';
      return { result, changes: [] };
    },
  };
}
