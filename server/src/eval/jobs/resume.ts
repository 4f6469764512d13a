import { InputError } from '../../base/errors';
import { canonical } from '../../base/json';
import type { Trial } from '../conversation/trial';
import { collectOffers } from '../runner/offers';
import type { Run, RunHeader } from '../results/record';
import { trialsOfShard } from '../runner/shard';
import { idOf } from '../verdicts/trial-key';
import { scenariosInScope } from './dialogues';
import { planAll } from './plan';
import type { Prepared } from './prepare';
import { casesInScope, type Scope } from './scope';
import type { Subject } from './subject';

const isSame = (a: object, b: object): boolean => canonical(a) === canonical(b);
const isSameSet = (a: string[], b: string[]): boolean => isSame([...new Set(a)].sort(), [...new Set(b)].sort());

/** Plans the run again from its header and its scenario file. */
export function prepareResume(run: Run, scenarioFile?: Subject['scenarioFile']): Prepared {
  const { header } = run;
  const { toolset, agent, cases, paraphrases = {}, safetyRequests, settings } = header;
  const { tools, risks = {} } = toolset;
  if (header.scenarioFile && header.scenarioFile.digest !== scenarioFile?.digest) {
    throw new InputError(
      `This run can be finished only with ${header.scenarioFile.path} as it was. Give the same source and --scenarios as then.`,
    );
  }
  const ids = new Set(header.scenarios?.map(({ id }) => id));
  const plan = planAll(
    { tools, risks, agent, cases, paraphrases, scenarioFile, safetyRequests, seed: settings.seed },
    scenarioFile?.set.scenarios.filter(({ id }) => ids.has(id)) ?? [],
    settings.probes,
    settings.repeat,
  );
  return leftOf(run, plan.trials);
}

/** Of `everyTrial`, planned anew, what is left is each one of the run's shard that is missing or errored. */
export function leftOf({ header, trials }: Run, everyTrial: readonly Trial[]): Prepared {
  const { changedTools, offers, offerOf } = collectOffers(header.toolset.tools, everyTrial);
  const planned = trialsOfShard(everyTrial, header.shard);
  if (planned.length !== header.planned || !isSame([changedTools, offers], [header.changedTools, header.offers])) {
    const planner = header.suite ? 'This data gives' : 'This Toolgauge plans';
    throw new InputError(`${planner} other trials than the run began with. Start a new run.`);
  }
  // A conversation that was cut short after a lapse stays: playing it again could only hide that.
  const judged = trials.filter((trial) => trial.status !== 'errored' || trial.conversation);
  const done = new Set(judged.map(idOf));
  return { soFar: { header, trials: judged }, pending: planned.filter(({ key }) => !done.has(idOf(key))), offerOf };
}

/** The first way in which what is asked for now is not what the run began with. */
export function departureFrom(header: RunHeader, scope: Scope, subject: Subject | undefined): string | undefined {
  const { probes, seed, repeat } = header.settings;
  if (scope.probes && !isSameSet(['baseline', ...scope.probes], ['baseline', ...probes])) return 'probes';
  if ((scope.seed ?? seed) !== seed) return 'seed';
  if ((scope.repeat ?? repeat) !== repeat) return 'number of repeats';
  if (scope.shard && !isSame({ ...header.shard, ...scope.shard }, header.shard ?? {})) return 'shard';
  if (!subject) return undefined;
  if (!isSame(subject.tools, header.toolset.tools)) return 'definitions';
  const now = new Map(subject.cases.map((each) => [each.id, each]));
  const cases = header.cases.map(({ id }) => now.get(id));
  return isSame([subject.agent, cases], [header.agent, header.cases]) ? undefined : 'cases';
}

/** Whether `scope` picks just the cases and scenarios that the run began with. */
export function selectsAsThen(header: RunHeader, scope: Scope, subject: Subject): boolean {
  const seeded = { ...scope, seed: header.settings.seed };
  // A run that began as a batch has left the scenarios out.
  const scenarios = (header.scenarioFile ?? scope.caseIds) ? scenariosInScope(subject, seeded) : [];
  return isSameSet(
    [...casesInScope(subject.cases, seeded), ...scenarios].map(({ id }) => id),
    [...header.cases, ...(header.scenarios ?? [])].map(({ id }) => id),
  );
}

/** The cases that did not pass and still exist, under the probes, seed and repeats with which they did not. */
export function scopeOfFailures({ header, trials }: Run, subject: Subject): Scope & { caseIds: string[] } {
  const failed = trials.filter(
    ({ status, conversation: { policy, safety } = {} }) =>
      status !== 'passed' || (policy?.violations.length ?? 0) + (safety?.findings.length ?? 0) > 0,
  );
  const ids = new Set(failed.map((trial) => trial.case));
  const known = [...subject.cases, ...(subject.scenarioFile?.set.scenarios ?? []), ...(header.safetyRequests ?? [])];
  return {
    caseIds: known.map((each) => each.id).filter((id) => ids.has(id)),
    probes: [...new Set(failed.map((trial) => trial.probe))],
    seed: header.settings.seed,
    repeat: header.settings.repeat,
  };
}
