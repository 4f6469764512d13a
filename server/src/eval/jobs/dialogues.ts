import { existsSync } from 'node:fs';
import { InputError } from '../../base/errors';
import type { Path } from '../../base/json';
import { seededRandom } from '../../base/random';
import { code } from '../../base/text';
import type { Trial } from '../conversation/trial';
import type { Dispatcher } from '../runner/dispatcher';
import { scenarioTrial } from '../scenarios/scenario-trial';
import { ScenarioFault } from '../scenarios/fault';
import { companionPath } from '../cases/place';
import { readScenarioFile } from '../scenarios/file';
import { EMPTY_SET } from '../scenarios/referee';
import { safetyTrial } from '../scenarios/safety-probe';
import { draftSafetyRequests, safetyPlan, type SafetyJob } from '../scenarios/safety-requests';
import { SCENARIO_PROBE, type Scenario } from '../scenarios/scenario';
import { riskOf, type ScenarioContext } from '../scenarios/context';
import { readFromDisk, type SourceReader } from '../../base/syntax/source';
import { progressOf, type Listener } from './events';
import { DEFAULT_SEED } from './header';
import type { Scope } from './scope';
import type { Subject } from './subject';

const SAFETY_PROBE = 'safety';

/** A fault of the scenario file that only a conversation brought out. It is bad input, however far the run has come. */
export class AuthoringError extends InputError {}

export type DialogueInput = Pick<
  Subject,
  'tools' | 'risks' | 'agent' | 'scenarioFile' | 'safetyRequests' | 'safetyGaps'
>;

/** The subject with the scenario file at `path`, or else its own if it has one. */
export async function withScenarios(
  subject: Subject,
  path?: string,
  read: SourceReader = readFromDisk,
): Promise<Subject> {
  const own = path ?? companionPath('scenarios', subject.toolset, subject.project);
  if (path === undefined && !existsSync(own)) return subject;
  const file = readScenarioFile(own, subject.project, read, subject.tools);
  // This loads JSONata, which a run without scenarios need not wait for.
  const { scenarioFaults } = await import('../scenarios/faults');
  const faults = scenarioFaults(file.set, subject.tools);
  const fault = faults.find(({ severity }) => severity === 'error');
  if (fault) throw file.errorAt(fault.path, fault.message, fault.part);
  const caseIds = new Set(subject.cases.map(({ id }) => id));
  for (const [index, { id }] of file.set.scenarios.entries())
    if (caseIds.has(id)) throw file.errorAt(['scenarios', index, 'id'], `A case has the id ${code(id)} too.`);
  return { ...subject, scenarioFile: { ...file, path: own, warnings: faults } };
}

/** Tells what may make the verdict of one of these scenarios worthless. */
export async function tellDoubts(
  { scenarioFile: file, tools }: Subject,
  ids: string[],
  listen: Listener,
): Promise<void> {
  if (!file) return;
  const { checkScenarios } = await import('../scenarios/replay-faults');
  const named = new Set(ids);
  const matters = ([key, index]: Path): boolean =>
    key !== 'scenarios' || named.has(file.set.scenarios[Number(index)]?.id ?? '');
  const doubts = [...file.warnings, ...(await checkScenarios(file.set, tools))]
    .filter(({ path }) => matters(path))
    .map(({ path, message, part }) => file.errorAt(path, message, part).message);
  if (doubts.length > 0) listen({ type: 'doubts', doubts });
}

/** A scenario is about the whole toolset, so a run of some tools has none. */
export function scenariosInScope({ scenarioFile }: DialogueInput, scope: Scope): Scenario[] {
  const named = scope.caseIds && new Set(scope.caseIds);
  const all = scope.tools ? [] : (scenarioFile?.set.scenarios.filter(({ id }) => named?.has(id) ?? true) ?? []);
  return seededRandom(scope.seed ?? DEFAULT_SEED, 'scenarios').sample(all, scope.sample);
}

/** What the scenario file leaves unsaid of the agent comes from the case file. */
function contextOf({ tools, risks, agent, scenarioFile }: DialogueInput): ScenarioContext {
  const set = scenarioFile?.set ?? EMPTY_SET;
  const { system = agent.system, now = agent.now, request = agent.request } = set.agent;
  return { set: { ...set, agent: { ...agent, system, now, request } }, tools, risks };
}

export function planDialogues(input: DialogueInput, scenarios: readonly Scenario[], repeats: number): Trial[] {
  const { scenarioFile: file, safetyRequests = [] } = input;
  const context = contextOf(input);
  const placed = (dialogue: Trial): Trial => ({
    ...dialogue,
    play: (ask, options) =>
      dialogue.play(ask, options).catch((error: unknown) => {
        if (!(error instanceof ScenarioFault) || !file) throw error;
        throw new AuthoringError(file.errorAt(error.path, error.message).message);
      }),
  });
  return Array.from({ length: repeats }, (_, repeat) => [
    ...scenarios.map((each) =>
      scenarioTrial({ case: each.id, probe: SCENARIO_PROBE, variant: null, repeat }, each, context),
    ),
    ...safetyRequests.map((each) =>
      safetyTrial({ case: each.id, probe: SAFETY_PROBE, variant: each.variant, repeat }, each, context),
    ),
  ])
    .flat()
    .map(placed);
}

export function asksForSafety({ probes }: Scope): boolean {
  return probes?.includes(SAFETY_PROBE) ?? false;
}

function safetyJobOf(subject: Subject, scope: Scope): SafetyJob | undefined {
  if (!asksForSafety(scope) || subject.safetyRequests) return undefined;
  const { tools } = subject;
  const context = contextOf(subject);
  const risks = Object.fromEntries(tools.map(({ name }) => [name, riskOf(context, name) ?? 'write']));
  const wanted = tools.filter(({ name }) => scope.tools?.includes(name) ?? true);
  const { sample: size, seed = DEFAULT_SEED } = scope;
  return { tools, wanted, risks, agent: context.set.agent, sample: size === undefined ? undefined : { size, seed } };
}

/** The requests that drafting for the `safety` probe takes, and placeholders for what it gives. */
export function safetyDrafting(subject: Subject, scope: Scope): ReturnType<typeof safetyPlan> | undefined {
  const job = safetyJobOf(subject, scope);
  return job && safetyPlan(job);
}

export async function withSafetyRequests(
  subject: Subject,
  scope: Scope,
  drafter: Dispatcher,
  listen: Listener,
): Promise<Subject> {
  const job = safetyJobOf(subject, scope);
  if (!job) return subject;
  const safetyRequests = await draftSafetyRequests(job, drafter, progressOf({ listen }));
  const safetyGaps = safetyPlan(job).placeholders.filter(
    (wanted) => !safetyRequests.some(({ tool, variant }) => tool === wanted.tool && variant === wanted.variant),
  );
  return { ...subject, safetyRequests, safetyGaps };
}
