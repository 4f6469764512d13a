import type { Run } from './record';
import type { GateStatus } from './gates';
import { hasOldRules } from './old-rules';
import { isRunOfLogs } from './record-parts';
import { mean, type Rate } from './statistics/statistics';
import { schemaCaseIds } from './scores';
import type { Summary } from './summary';
import { withoutDisputed } from './disputed';

/** What a list of runs shows of one. */
export interface RunFigures {
  startedAt: string;
  toolset: string;
  /** Scenarios and drafted requests count as cases. */
  cases: number;
  trials: number;
  complete: boolean;
  accuracy: Rate;
  /** Of a public suite, whose `accuracy` pools all its cases and so is none of its official scores. */
  isSuite?: true;
  /** Its trials are conversations from logs. */
  isOfLogs?: true;
  /** Its cases were judged by the rules of version 1, so its accuracy is no match for a later run's. */
  hasOldRules?: true;
  gate: GateStatus;
  /** How many tools it tested, if not all. */
  coverage?: { tested: number; of: number };
  /** The policy and safety gates that failed. */
  lapses?: ('policy' | 'safety')[];
  /** In US dollars, of the trials behind `accuracy`: the mean of one trial. */
  costPerTrial?: number;
  /** Input and output together, likewise. */
  tokensPerTrial?: number;
}

export function figuresOf({ header, trials }: Run, { complete, gates, untested }: Summary): RunFigures {
  const { rate, n, interval, status } = gates.accuracy;
  const tools = header.toolset.tools.length;
  const derived = schemaCaseIds(header);
  const probe = gates.accuracy.scenarios?.alone ? 'scenario' : 'baseline';
  const lapses = (['policy', 'safety'] as const).filter((name) => gates[name].status === 'failed');
  const usages = withoutDisputed({ header, trials })
    .trials.filter((trial) => trial.probe === probe && trial.status !== 'errored' && !derived.has(trial.case))
    .flatMap(({ usage, reply }) => usage ?? reply?.usage ?? []);
  const costs = usages.flatMap(({ cost }) => cost ?? []);
  return {
    startedAt: header.startedAt,
    toolset: header.toolset.name,
    cases: header.suite
      ? new Set(trials.map((trial) => trial.case)).size
      : header.cases.length + (header.scenarios?.length ?? 0) + (header.safetyRequests?.length ?? 0),
    trials: trials.length,
    complete,
    accuracy: { rate, n, interval },
    ...(header.suite && { isSuite: true }),
    ...(isRunOfLogs(header) && { isOfLogs: true }),
    ...(hasOldRules(header) && { hasOldRules: true }),
    gate: status,
    ...(untested.length > 0 && { coverage: { tested: tools - untested.length, of: tools } }),
    ...(lapses.length > 0 && { lapses }),
    ...(costs.length > 0 && { costPerTrial: mean(costs) }),
    ...(usages.length > 0 && { tokensPerTrial: mean(usages.map(({ input, output }) => input + output)) }),
  };
}
