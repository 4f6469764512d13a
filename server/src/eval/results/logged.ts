import { groupBy } from '../../base/collections';
import { likelyMeant } from '../../base/text';
import type { Called } from '../verdicts/conversation';
import type { TrialFault } from './blame';
import { evidenceKey, weigh, type Evidence } from './evidence';
import { NULL_ADVICE, wordsForFailures } from './evidence-words';
import { isNullForOptional } from './null-for-optional';
import { anyItem } from './parameters';
import type { Run, TrialRecord } from './record';
import { agentCalls } from './verdicts';

/** As the probe of evidence: it comes from logs. */
const LOGS = 'logs';

export const isFromLogs = ({ probes }: Evidence): boolean => probes.includes(LOGS);

/** The invalid calls in a run of logs. A log has no expected answer, so a valid call to the wrong tool is not among them. */
export function loggedEvidence({ header, trials }: Run): Evidence[] {
  const names = header.toolset.tools.map(({ name }) => name);
  const made = trials.flatMap((trial) => agentCalls(trial).map((call) => ({ call, trial })));
  // A name that does not exist counts against the tool that it resembles.
  const meant = new Map(
    [...new Set(made.map(({ call }) => call.tool))].map((name) => [
      name,
      names.includes(name) ? name : likelyMeant(name, names),
    ]),
  );
  return [...groupBy(made, ({ call }) => meant.get(call.tool))].flatMap(([tool, own]) => {
    if (tool === undefined) return [];
    const conversations = [...new Set(own.map(({ trial }) => trial))];
    const all = own.flatMap(({ call, trial }) => faultsOf(call, tool, trial));
    return [...groupBy(all, evidenceKey).values()].flatMap((faults): Evidence | [] => {
      const [first] = faults;
      if (!first) return [];
      const { kind, parameter, called } = first;
      const failed = new Set(faults.map(({ trial }) => trial));
      return {
        tool,
        kind,
        parameter,
        called,
        count: failed.size,
        outOf: conversations.length,
        // The retries of one conversation make nothing surer.
        ...weigh(conversations.map((trial) => Number(failed.has(trial)))),
        ...wordsForFailures(first, faults, own.length),
        ...(isNullForOptional(faults, header) && { advice: NULL_ADVICE, wantsNull: true }),
        cases: [],
        probes: [LOGS],
        onDrafts: false,
        filter: { conversations: true, tool: called ?? tool, kind, ...(parameter && { parameter }) },
      };
    });
  });
}

/** One for each kind and place, however many items of a list have it. */
function faultsOf({ tool: name, problems = [] }: Called, tool: string, trial: TrialRecord): TrialFault[] {
  const faults = problems.map((problem) => ({
    ...problem,
    tool,
    trial,
    parameter: problem.parameter ? anyItem(problem.parameter) : undefined,
    called: name === tool ? undefined : name,
  }));
  return [...new Map(faults.map((fault) => [evidenceKey(fault), fault])).values()];
}
