import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { isSameJson } from '../../base/json';
import type { Model } from '../../models/model';
import type { LiveServer } from '../conversation/live';
import type { Trial } from '../conversation/trial';
import { hasOldRules } from '../results/old-rules';
import type { Run, RunHeader } from '../results/record';
import { withoutReused } from '../results/reused';
import { isConversation } from '../results/verdicts';
import { collectOffers } from '../runner/offers';
import { trialsOfShard } from '../runner/shard';
import { idOf } from '../verdicts/trial-key';
import { estimateTrials } from './estimate';
import { modelRouteOf } from './header';
import type { JobOptions, Plan } from './job';
import type { Models } from './models';
import { mayBeReviewed } from './review';
import { cacheTermsOf, saveRun, type Prepared, type RunResult } from './run';
import type { Scope } from './scope';
import { upgraded } from './upgrade';

export const isSameSet = (a: string[], b: string[]): boolean =>
  isSameJson([...new Set(a)].sort(), [...new Set(b)].sort());

/** The first way in which what is asked for now is not what the run began with. */
export function departureFrom(header: RunHeader, scope: Scope): string | undefined {
  const { probes, seed, repeat } = header.settings;
  if (scope.probes && !isSameSet(['baseline', ...scope.probes], ['baseline', ...probes])) return 'probes';
  if ((scope.seed ?? seed) !== seed) return 'seed';
  if ((scope.repeat ?? repeat) !== repeat) return 'number of repeats';
  if (scope.shard && !isSameJson({ ...header.shard, ...scope.shard }, header.shard ?? {})) return 'shard';
  return undefined;
}

interface Resumed {
  file: string;
  run: Run;
  /** Planned anew. */
  everyTrial: readonly Trial[];
  /** Begins the sentence which says that they are not the run's. */
  planner: string;
  live?: LiveServer;
}

/** A run file never turns calls on, and a run is live throughout or not at all. */
export function checkSameLiveMode(file: string, { live: then }: RunHeader, { live: now }: JobOptions): void {
  if (then?.mode === now?.mode) return;
  throw new InputError(
    then
      ? `${displayPath(file)} began with --live ${then.mode}. To finish it, give that flag again, with its server.`
      : `${displayPath(file)} began without --live. Finish it without, or start a new run.`,
  );
}

/** What is left is each trial of the run's shard that is missing or errored. */
function leftOf(run: Run, { everyTrial, planner }: Resumed): Prepared {
  const { header, trials } = run;
  const { offerOf, ...offered } = collectOffers(header.toolset.tools, everyTrial);
  const planned = trialsOfShard(everyTrial, header.shard);
  const isSameOffer = isSameJson([offered.changedTools, offered.offers], [header.changedTools, header.offers]);
  if (planned.length !== header.planned || !(isSameOffer || hasOldRules(header)))
    throw new InputError(`${planner} other trials than the run began with. Start a new run.`);
  // A conversation that was cut short after a lapse stays: playing it again could only hide that.
  const judged = trials.filter((trial) => trial.status !== 'errored' || trial.conversation);
  const done = new Set(judged.map(idOf));
  const records = new Map(trials.map((trial) => [idOf(trial), trial]));
  const pending = planned.filter(({ key }) => !done.has(idOf(key)));
  if (hasOldRules(header) && pending.some(({ key }) => !isSameOffer || !isConversation(key)))
    return upgraded({ header, trials: judged }, planned, { ...offered, offerOf });
  const goingOn = (trial: Trial): Trial => {
    const replies = records.get(idOf(trial.key))?.repliesSoFar;
    return replies ? { ...trial, given: replies.map((reply) => ({ reply })) } : trial;
  };
  return { soFar: { header, trials: judged }, pending: pending.map(goingOn), offerOf };
}

/** A server may have moved, but an address that was forgotten would send the key and the tools elsewhere. */
function checkRoute({ route: then }: RunHeader, model: Model, { batch, mayReroute, listen }: JobOptions): void {
  const now = modelRouteOf(model);
  const isSameMode = (then?.prompted ?? false) === now.prompted;
  if (isSameMode && (then?.digest === now.digest || batch)) return;
  const change = 'This run began with another endpoint, API or headers.';
  if (!mayReroute || !isSameMode)
    throw new InputError(`${change} Give the same --model, --base-url, --api and --header as then.`);
  listen({ type: 'note', message: `${change} It is finished with the ones given now.` });
}

/** Finishes a run, with the models that began it. */
export async function planResumed(resumed: Resumed, options: JobOptions, models: Models): Promise<Plan<RunResult>> {
  const { file, run, live } = resumed;
  const { header } = run;
  if (live && !isSameSet([...live.tools], header.live?.tools ?? []))
    throw new InputError(`Other tools may be called now than when ${displayPath(file)} began. Start a new run.`);
  const { model: runsModel, settings, shard } = header;
  const prepared = leftOf(options.afresh === true ? withoutReused(run) : run, resumed);
  const isUpgraded = prepared.soFar.header.version !== header.version;
  if (isUpgraded) {
    const message = `${displayPath(file)} was judged by older rules. Its replies are judged again, and the model is asked only for those that are missing.`;
    options.listen({ type: 'note', message });
  }
  const refusal = `${displayPath(file)} is a run of ${runsModel}, and only that model can finish it.`;
  const checked = (model: Model): Prepared => {
    if (model.id !== runsModel) throw new InputError(refusal);
    checkRoute(header, model, options);
    return prepared;
  };
  if (options.batch) return (await import('./batch')).planBatch(checked, options, runsModel);

  const terms = { ...cacheTermsOf({ isUncached: settings.uncached, shard }), runsModel };
  const agent = await models.agent(refusal, terms);
  checked(agent.model);
  return {
    estimate: () => ({
      ...estimateTrials(
        prepared.pending.filter(({ given }) => !(isUpgraded && given)),
        [agent],
      ),
      mayReview: mayBeReviewed(header),
    }),
    async execute(give) {
      const { standIn: then = runsModel } = settings;
      const simulator = then === runsModel ? agent : await models.drafter(terms);
      if (simulator.model.id !== then)
        throw new InputError(`${then} played the user in this run. Name it with --draft-model.`);
      give(await saveRun(prepared, { agent, simulator, live, openReviewer: () => models.drafter(terms) }, options));
    },
  };
}
