import { member } from '../../../base/json';
import type { Case } from '../../cases/case';
import type { Environment } from '../environment';

/** Answers the tools that the case has `results` for. */
export function givenResults({ results }: Case): Environment {
  return {
    call({ tool }) {
      const result = member(results, tool);
      return result === undefined ? undefined : { result, changes: [] };
    },
  };
}
