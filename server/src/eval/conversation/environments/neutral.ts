import type { Json } from '../../../base/json';
import { splitText } from '../../../base/words/words';
import type { Case } from '../../cases/case';
import type { Environment } from '../environment';

/** They report success, since "nothing found" would be a good reason to stop. */
const RESULTS = ['The call succeeded. Its result is left out here; carry on with the request.', 'Done. Go ahead.'];

const wordsIn = (text: string): string => ` ${splitText(text).join(' ')} `;

function stringsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Answers every call, with a result that holds no value that the case expects. */
export function neutralResults({ expect, also = [] }: Case): Environment {
  return {
    call() {
      const expected = [expect, ...also].flat().flatMap(({ args }) => stringsIn(args).map(wordsIn));
      const result = RESULTS.find((text) => !expected.some((value) => wordsIn(text).includes(value))) ?? '{}';
      return { result, changes: [] };
    },
  };
}
