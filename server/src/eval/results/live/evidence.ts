import { code, figure, listOf, plural, truncate } from '../../../base/text';
import { byUrgency, type Evidence } from '../evidence';
import { parameterName } from '../evidence-words';
import type { TrialFilter } from '../filter';
import { HOST_LIMIT, SERVER_FAULTS, type ServerFaultKind } from './faults';
import type { FaultGroup, LiveSummary } from './summary';

/** In place of a probe: like one, the server is measured by some runs and not by others. */
export const LIVE = 'live';

const MAX_MESSAGE = 160;

export const SERVER_ADVICE: Record<ServerFaultKind, string> = {
  refused: 'If a rule was broken, declare it in the schema or the description.',
  'hidden-error': 'Set `isError` on such a result, so that hosts and models can tell.',
  'output-schema': 'Correct the result or the schema, since a client may reject the result.',
  'large-result': 'Page the result, or add a parameter that narrows it.',
};

export const isOfServer = ({ kind }: Evidence): boolean => SERVER_FAULTS.some((each) => each === kind);

export function filterOfFault({ tool, kind, pattern }: FaultGroup): TrialFilter {
  return { status: 'any', served: { tool, kind, pattern } };
}

/** A backtick of the server's would end the quotation. */
const quoted = (message: string): string =>
  `\`${truncate(message.replaceAll('`', "'").replace(/\s+/g, ' ').trim(), MAX_MESSAGE) || '(no message)'}\``;

export function faultText({ kind, tool, parameter, message, count, outOf }: FaultGroup): string {
  const calls = `${figure(count)} of ${plural(outOf, 'call')} to ${code(tool)}`;
  switch (kind) {
    case 'refused':
      return `The server refused ${parameter ? `${parameterName(parameter)} in ` : ''}${calls}, though the schema admits ${count === 1 || parameter ? 'it' : 'them'}: ${quoted(message)}`;
    case 'hidden-error':
      return `The server sent an error as a success in ${calls}: ${quoted(message)}`;
    case 'output-schema':
      return `The server's result broke \`outputSchema\` in ${calls}: ${quoted(message)}`;
    case 'large-result':
      return `The server's result was over ${HOST_LIMIT.host}'s limit of ${figure(HOST_LIMIT.tokens)} tokens in ${calls}`;
  }
}

export function expectedNote({ expectedBy }: FaultGroup): string | undefined {
  if (expectedBy.length === 0) return undefined;
  const cases = listOf(expectedBy.map(code));
  return `That is the very call that ${expectedBy.length > 1 ? `the cases ${cases} expect` : `the case ${cases} expects`}, so the case or the server is wrong.`;
}

/** What the server did wrong, with what is best fixed first at the top. */
export function serverEvidence(live: LiveSummary | undefined): Evidence[] {
  const all = (live?.faults ?? []).map((group): Evidence => {
    const { kind, tool, parameter, pattern, trials, outOf, cases, expectedBy } = group;
    // A server is right to refuse a model's stray guess, and an error in a success is told only by its words.
    const isSure = cases.length > 1 || expectedBy.length > 0 || kind === 'output-schema' || kind === 'large-result';
    return {
      kind,
      tool,
      parameter,
      pattern,
      count: trials,
      outOf,
      strength: isSure ? 'strong' : 'some',
      weight: cases.length,
      cases,
      probes: [LIVE],
      onDrafts: false,
      filter: filterOfFault(group),
      text: faultText(group),
      advice: [expectedNote(group) ?? [], SERVER_ADVICE[kind]].flat().join(' '),
    };
  });
  return all.sort(byUrgency);
}
