import { hash } from 'node:crypto';
import { portablePath } from '../../base/files';
import { canonical } from '../../base/json';
import { plural } from '../../base/text';
import { toolsOf } from '../cases/case';
import type { Model } from '../../models/model';
import type { Trial } from '../conversation/trial';
import type { Dispatcher } from '../runner/dispatcher';
import { collectOffers } from '../runner/offers';
import { RUN_FILE_VERSION, type Run, type RunHeader, type ScenarioEntry } from '../results/record';
import type { Scenario } from '../scenarios/scenario';
import { thresholdsOf } from '../results/gates';
import { partialTools } from '../../tools/toolset';
import { planRun } from './plan';
import { DEFAULT_SEED, type Scope } from './scope';
import { checkJudgeable, isLeftOut, type Subject } from './subject';

/** A run as far as it has come, and the trials that would finish it. */
export interface Prepared {
  soFar: Run;
  pending: readonly Trial[];
  offerOf(trial: Trial): number;
}

export function routeOf({ fingerprint, isPrompted = false }: Model): NonNullable<RunHeader['route']> {
  return { digest: hash('sha256', fingerprint).slice(0, 8), prompted: isPrompted };
}

/** Milestones measure progress and decide nothing, so they may change between two runs that are compared. */
export function scenarioEntry({ id, hazard, origin, user, expect }: Scenario): ScenarioEntry {
  const digest = hash('sha256', canonical([user, { ...expect, milestones: undefined }])).slice(0, 16);
  return { id, hazard, origin, digest };
}

type Opening = Pick<RunHeader, 'version' | 'startedAt' | 'model' | 'toolset' | 'caseFile'>;

export function headerOpening(subject: Subject, model: string): Opening {
  const { project, toolset, tools, risks, casePath, scenarioFile } = subject;
  const declared = Object.entries(scenarioFile?.set.behaviour ?? {}).filter(
    ([name, { risk }]) => risk && Object.hasOwn(risks, name),
  );
  const partial = partialTools(toolset);
  return {
    version: RUN_FILE_VERSION,
    startedAt: new Date().toISOString(),
    model,
    toolset: {
      name: toolset.name,
      files: toolset.files.map((file) => portablePath(project.root, file.source.path)),
      tools,
      ...(partial.length > 0 && { partial }),
      ...(toolset.inCode && { inCode: toolset.inCode }),
      risks,
      riskSources: {
        ...subject.riskSources,
        ...Object.fromEntries(declared.map(([name]) => [name, 'scenarios' as const])),
      },
    },
    caseFile: portablePath(project.root, casePath),
  };
}

export function prepareRun(
  subject: Subject,
  scope: Scope,
  { model, cache }: Pick<Dispatcher, 'model' | 'cache'>,
  standIn?: Dispatcher,
): Prepared {
  const { project, toolset, tools, agent, paraphrases, scenarioFile } = subject;
  const { trials, everyTrial, cases, scenarios, safetyRequests, probes, notRun } = planRun(subject, scope);
  const hasDialogues = everyTrial.some((trial) => trial.typical);
  checkJudgeable(subject, new Set(hasDialogues ? tools.map(({ name }) => name) : cases.flatMap(toolsOf)));
  const { changedTools, offers, offerOf } = collectOffers(tools, everyTrial);
  const leftOut = toolset.tools.filter(isLeftOut).length;
  const unlisted = `the server listed ${plural(leftOut, 'tool')} without a name or a schema object`;
  const header: RunHeader = {
    ...headerOpening(subject, model.id),
    route: routeOf(model),
    agent,
    cases,
    paraphrases,
    ...(scenarioFile &&
      hasDialogues && {
        scenarioFile: { path: portablePath(project.root, scenarioFile.path), digest: scenarioFile.digest },
        scenarios: scenarios.map(scenarioEntry),
      }),
    safetyRequests,
    settings: {
      probes,
      seed: scope.seed ?? DEFAULT_SEED,
      repeat: scope.repeat ?? 1,
      ...(!cache && { uncached: true }),
      ...(hasDialogues && { standIn: (standIn?.model ?? model).id }),
      thresholds: thresholdsOf(project.config.gates),
    },
    shard: scope.shard && { ...scope.shard, total: everyTrial.length },
    planned: trials.length,
    notRun: leftOut > 0 ? [...notRun, { probe: 'baseline', variant: null, reason: unlisted }] : notRun,
    changedTools,
    offers,
  };
  return { soFar: { header, trials: [] }, pending: trials, offerOf };
}
