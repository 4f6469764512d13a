import type { Evidence } from './evidence';
import { wordsForAmbiguity, wordsForTriedFirst, wordsForUnasked } from './evidence-words';
import { filterOfTriedFirst, filterOfUnasked } from './filter';
import type { RunHeader } from './record';
import { TOOL_PROBES } from './scores';
import type { Summary } from './summary';

const REMARK_KINDS: readonly Evidence['kind'][] = ['ambiguity', 'tried-first', 'unasked'];

export const isRemark = ({ kind }: Evidence): boolean => REMARK_KINDS.includes(kind);

/** What a run shows of a definition that is no failure. None of it is ever a warning. */
export function remarksOf({ ambiguities = [] }: RunHeader, { triedFirst, unasked }: Summary): Evidence[] {
  const common = { strength: 'some' as const, weight: 0, probes: [...TOOL_PROBES], onDrafts: false };
  return [
    ...ambiguities.map((ambiguity): Evidence => {
      const { tool, parameter, sibling: called } = ambiguity;
      const unmeasured = { count: 0, outOf: 0, cases: [], filter: { tool } };
      return { ...common, ...unmeasured, ...wordsForAmbiguity(ambiguity), kind: 'ambiguity', tool, parameter, called };
    }),
    ...triedFirst.map((each): Evidence => {
      const { expected: tool, ...rest } = each;
      const filter = filterOfTriedFirst(each);
      return { ...common, ...rest, ...wordsForTriedFirst(each), kind: 'tried-first', tool, filter };
    }),
    ...unasked.map((each): Evidence => {
      const { example, ...rest } = each;
      return { ...common, ...rest, ...wordsForUnasked(each), kind: 'unasked', filter: filterOfUnasked(each) };
    }),
  ];
}
