import { childEntriesOf, type Json, type Path } from '../../base/json';
import { code } from '../../base/text';
import type { Risk } from '../../config/names';
import { toolsOf, type Case } from './case';
import { placedCalls, within, type PlacedFault } from './faults';

/** What can run, but does not do what its author must have meant. */
export function caseWarnings(cases: readonly Case[], risks: Readonly<Record<string, Risk>>): PlacedFault[] {
  return cases.flatMap((each, index) =>
    within(
      ['cases', index],
      [
        ...placedCalls(each).flatMap(({ call, path }) => emptySearches(call.args ?? {}, [...path, 'args'])),
        ...unusedResults(each, risks),
      ],
    ),
  );
}

function emptySearches(expected: Json, path: Path): PlacedFault[] {
  if (expected === '' && path.at(-1) === '$contains') {
    const message =
      '`$contains: ""` passes any text. Name the text that it must hold, or write `{$any: true}` for any that is not blank.';
    return [{ path, part: 'value', message }];
  }
  return childEntriesOf(expected).flatMap(([key, inner]) =>
    key === '$exact' ? [] : emptySearches(inner, [...path, key]),
  );
}

function unusedResults(each: Case, risks: Readonly<Record<string, Risk>>): PlacedFault[] {
  const { results = {}, via = [], before = [], because, expect } = each;
  const named = new Set([...toolsOf(each), ...via, ...before]);
  const whyUnused = (tool: string): string | undefined => {
    if (named.has(tool) || !Object.hasOwn(risks, tool)) return undefined;
    if (expect.length === 0 && (because === 'irrelevant' || because === 'answered'))
      return `under ${code(`because: ${because}`)}, any call is unwanted`;
    if (risks[tool] === 'read') return undefined;
    return `${code(tool)} counts as a write, so a call to it fails the trial. If it only reads, say so under \`risks\` in toolgauge.json`;
  };
  return Object.keys(results).flatMap((tool): PlacedFault[] => {
    const why = whyUnused(tool);
    return why ? [{ path: ['results', tool], part: 'key', message: `This result is never given: ${why}.` }] : [];
  });
}
