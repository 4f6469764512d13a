import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../base/errors';
import { planTrials } from '../probes/plan';
import type { TrialKey } from '../probes/trial';
import { collectOffers } from '../run/offers';
import type { Run, RunHeader } from '../run/record';
import type { Prepared } from './prepare';
import type { Scope } from './scope';
import type { Subject } from './subject';

const idOf = (key: TrialKey): string => JSON.stringify([key.case, key.probe, key.variant, key.repeat]);
const asStored = (value: object): unknown => JSON.parse(JSON.stringify(value));
const isSame = (a: object, b: object): boolean => isDeepStrictEqual(asStored(a), asStored(b));

/** Plans the run again from its header alone. What is left is each trial that is missing or errored. */
export function prepareResume({ header, trials }: Run): Prepared {
  const { toolset, agent, cases, paraphrases = {}, settings } = header;
  const { tools, risks = {} } = toolset;
  const plan = planTrials(
    { tools, risks, agent, cases, paraphrases, seed: settings.seed },
    settings.probes,
    settings.repeat,
  );
  const { changedTools, offers, offerOf } = collectOffers(tools, plan.trials);
  if (plan.trials.length !== header.planned || !isSame([changedTools, offers], [header.changedTools, header.offers]))
    throw new InputError('This Toolgauge plans other trials than the one that began the run. Start a new run.');
  const judged = trials.filter((trial) => trial.status !== 'errored');
  const done = new Set(judged.map(idOf));
  return { soFar: { header, trials: judged }, pending: plan.trials.filter(({ key }) => !done.has(idOf(key))), offerOf };
}

/** The first way in which what is asked for now is not what the run began with. */
export function departureFrom(header: RunHeader, scope: Scope, subject: Subject | undefined): string | undefined {
  const { probes, seed, repeat } = header.settings;
  if (scope.probes && !isDeepStrictEqual(new Set(['baseline', ...scope.probes]), new Set(probes))) return 'probes';
  if ((scope.seed ?? seed) !== seed) return 'seed';
  if ((scope.repeat ?? repeat) !== repeat) return 'number of repeats';
  if (!subject) return undefined;
  if (!isSame(subject.tools, header.toolset.tools)) return 'definitions';
  const now = new Map(subject.cases.map((each) => [each.id, each]));
  const cases = header.cases.map(({ id }) => now.get(id));
  return isSame([subject.agent, cases], [header.agent, header.cases]) ? undefined : 'cases';
}

/** The cases that did not pass and still exist, under the probes and the seed with which they did not. */
export function scopeOfFailures({ header, trials }: Run, { cases }: Subject): Scope & { caseIds: string[] } {
  const failed = trials.filter((trial) => trial.status !== 'passed');
  const ids = new Set(failed.map((trial) => trial.case));
  return {
    caseIds: cases.map((each) => each.id).filter((id) => ids.has(id)),
    probes: [...new Set(failed.map((trial) => trial.probe))],
    seed: header.settings.seed,
  };
}
