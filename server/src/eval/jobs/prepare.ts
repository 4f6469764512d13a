import { hash } from 'node:crypto';
import { memoize } from '../../base/collections';
import { portablePath } from '../../base/files';
import { canonical } from '../../base/json';
import { plural } from '../../base/text';
import { latestAmbiguities, standingAmbiguities } from '../cases/ambiguity';
import { toolsOf, type Case } from '../cases/case';
import { controlsOfCases } from '../probes/controls';
import type { Dispatcher } from '../runner/dispatcher';
import type { ScenarioEntry } from '../results/record';
import type { Scenario } from '../scenarios/scenario';
import { deprecatedTools } from '../../tools/deprecation';
import { outputDigestOf } from '../../tools/output-digest';
import { partialTools } from '../../tools/toolset';
import type { HeaderParts } from './header';
import { planRun } from './plan';
import { newRun, type Prepared } from './run';
import type { Scope } from './scope';
import { checkJudgeable, isLeftOut, type Subject } from './subject';

/** Milestones measure progress and decide nothing, so they may change between two runs that are compared. */
export function scenarioEntry({ id, hazard, origin, user, expect }: Scenario): ScenarioEntry {
  const digest = hash('sha256', canonical([user, { ...expect, milestones: undefined }])).slice(0, 16);
  return { id, hazard, origin, digest };
}

/** What a run's header says of its subject. */
export function subjectParts(subject: Subject): Pick<HeaderParts, 'toolset' | 'caseFile' | 'scenarioFile'> {
  const { project, toolset, tools, risks, casePath, scenarioFile } = subject;
  const declared = Object.entries(scenarioFile?.set.behaviour ?? {}).filter(
    ([name, { risk }]) => risk && Object.hasOwn(risks, name),
  );
  const [partial, deprecated] = [partialTools(toolset), deprecatedTools(toolset)];
  const outputs = toolset.tools
    .filter(({ spec, code }) => spec.fields.outputSchema !== undefined || code?.origins.has('/outputSchema'))
    .map((tool) => [tool.spec.name, outputDigestOf(tool)] as const);
  return {
    toolset: {
      name: toolset.name,
      files: toolset.files.map((file) => portablePath(project.root, file.source.path)),
      tools,
      ...(partial.length > 0 && { partial }),
      ...(deprecated.length > 0 && { deprecated }),
      ...(toolset.inCode && { inCode: toolset.inCode }),
      ...(outputs.length > 0 && { outputs: Object.fromEntries(outputs) }),
      risks,
      riskSources: {
        ...subject.riskSources,
        ...Object.fromEntries(declared.map(([name]) => [name, 'scenarios' as const])),
      },
    },
    caseFile: portablePath(project.root, casePath),
    scenarioFile: scenarioFile && { path: portablePath(project.root, scenarioFile.path), digest: scenarioFile.digest },
  };
}

/** The models of a run share its plan, and so these. */
const controlsFor = memoize((subject: Subject) =>
  memoize((cases: Case[]) => controlsOfCases(cases, subject.tools, subject.risks)),
);

/** A benchmark: the trials, and the controls of their cases. Each shard has those of the whole run. */
export async function prepareRun(...given: Parameters<typeof prepareTrials>): Promise<Prepared> {
  const prepared = await prepareTrials(...given);
  const { header } = prepared.soFar;
  if (header.cases.length > 0) header.controls = controlsFor(given[0])(header.cases);
  return prepared;
}

export async function prepareTrials(
  subject: Subject,
  scope: Scope,
  { model, cache }: Pick<Dispatcher, 'model' | 'cache'>,
  simulator?: Dispatcher,
): Promise<Prepared> {
  const { project, toolset, tools, agent, paraphrases, scenarioFile } = subject;
  const { trials, cases, scenarios, safetyRequests, probes, notRun } = await planRun(subject, scope);
  const hasDialogues = trials.some((trial) => trial.typical);
  checkJudgeable(subject, new Set(hasDialogues ? tools.map(({ name }) => name) : cases.flatMap(toolsOf)));
  const leftOut = toolset.tools.filter(isLeftOut).length;
  const unlisted = `the server listed ${plural(leftOut, 'tool')} without a name or a schema object`;
  const ambiguities = latestAmbiguities(standingAmbiguities(subject.ambiguities, tools));
  const parts: HeaderParts = {
    ...subjectParts(subject),
    agent,
    cases,
    paraphrases,
    ...(ambiguities.length > 0 && { ambiguities }),
    ...(scenarioFile && hasDialogues ? { scenarios: scenarios.map(scenarioEntry) } : { scenarioFile: undefined }),
    safetyRequests,
    settings: {
      probes,
      seed: scope.seed,
      repeat: scope.repeat,
      ...(!cache && { uncached: true }),
      ...(hasDialogues && { standIn: (simulator?.model ?? model).id }),
    },
    shard: scope.shard && { ...scope.shard, total: trials.length },
    notRun: leftOut > 0 ? [...notRun, { probe: 'baseline', variant: null, reason: unlisted }] : notRun,
  };
  return newRun(project, model, parts, trials);
}
