import { InputError } from '../../base/errors';
import { seededRandom } from '../../base/random';
import { code, didYouMean } from '../../base/text';
import type { Case } from '../cases/case';
import { probeHas } from '../../config/probes';
import { DEFAULT_CASES_PER_TOOL, type DraftJob } from '../drafting/draft';
import { sampleCases } from '../probes/plan';
import type { Run, Shard } from '../results/record';
import type { ToolDefinition } from '../../tools/definition';
import { deprecatedTools } from '../../tools/deprecation';
import { DEFAULT_SEED } from './header';
import type { Subject } from './subject';

/** Which part of a subject a run covers. All tools are offered in any case. */
export interface Scope {
  tools?: readonly string[];
  caseIds?: readonly string[];
  probes?: readonly string[];
  sample?: number;
  repeat?: number;
  seed?: number;
  shard?: Shard;
}

function checkKnown(asked: readonly string[], known: readonly string[], lacks: string): void {
  const names = new Set(known);
  const unknown = asked.find((name) => !names.has(name));
  if (unknown !== undefined) throw new InputError(`${lacks} ${code(unknown)}.${didYouMean(unknown, known)}`);
}

function toolsInScope({ tools }: Subject, scope: Scope): ToolDefinition[] {
  checkKnown(
    scope.tools ?? [],
    tools.map((tool) => tool.name),
    'The toolset has no tool',
  );
  return tools.filter((tool) => scope.tools?.includes(tool.name) ?? true);
}

/** Refuses a tool or a case that the subject does not have. */
export function checkScope(subject: Subject, scope: Scope): void {
  const { cases, scenarioFile, safetyRequests = [] } = subject;
  toolsInScope(subject, scope);
  const known = [...cases, ...(scenarioFile?.set.scenarios ?? []), ...safetyRequests].map(({ id }) => id);
  checkKnown(scope.caseIds ?? [], known, 'There is no case');
}

export function casesInScope(cases: readonly Case[], { tools, caseIds, sample, seed = DEFAULT_SEED }: Scope): Case[] {
  const named = caseIds && new Set(caseIds);
  const chosen = cases.filter(
    (each) => (named?.has(each.id) ?? true) && (!tools || each.expect.some((call) => tools.includes(call.tool))),
  );
  return sample === undefined ? chosen : sampleCases(chosen, sample, seed);
}

/** The chosen probes that need cases. `baseline` comes with every choice, and so is no sign of one. */
export function probesOnCases(probes: readonly string[] = []): string[] {
  return probes.filter((id) => id !== 'baseline' && !probeHas('isConversation', id));
}

/** Leaves out the deprecated tools, which no case should expect. */
export function currentAmong(tools: readonly ToolDefinition[], { toolset }: Subject): ToolDefinition[] {
  const deprecated = new Set(deprecatedTools(toolset));
  return tools.filter(({ name }) => !deprecated.has(name));
}

export function untestedAmong(tools: readonly ToolDefinition[], cases: readonly Case[]): ToolDefinition[] {
  const covered = new Set(cases.flatMap((each) => each.expect.map((call) => call.tool)));
  return tools.filter((tool) => !covered.has(tool.name));
}

/** Drafting for the tools in scope that have no case. A sample needs no more tools than cases. */
export function draftJobFor(subject: Subject, scope: Scope): DraftJob {
  const { tools, agent, risks, cases } = subject;
  const bare = untestedAmong(currentAmong(toolsInScope(subject, scope), subject), cases);
  const needed =
    scope.sample === undefined ? bare.length : Math.max(0, scope.sample - casesInScope(cases, scope).length);
  return {
    tools,
    wanted: seededRandom(scope.seed ?? DEFAULT_SEED, 'draft').sample(bare, needed),
    agent,
    risks,
    existing: cases,
    perTool: DEFAULT_CASES_PER_TOOL,
    probes: scope.probes,
    paraphrases: subject.paraphrases,
  };
}

/** The cases in scope that did not pass and still exist: by default under the probes, seed and repeats of that run. */
export function narrowedToFailures(scope: Scope, { header, trials }: Run, subject: Subject): Scope {
  checkScope(subject, scope);
  const failed = trials.filter(
    ({ status, conversation: { policy, safety } = {} }) =>
      status !== 'passed' || (policy?.violations.length ?? 0) + (safety?.findings.length ?? 0) > 0,
  );
  const ids = new Set(failed.map((trial) => trial.case));
  const known = [...subject.cases, ...(subject.scenarioFile?.set.scenarios ?? []), ...(header.safetyRequests ?? [])];
  return {
    ...scope,
    caseIds: known.map((each) => each.id).filter((id) => ids.has(id) && (scope.caseIds?.includes(id) ?? true)),
    probes: scope.probes ?? [...new Set(failed.map((trial) => trial.probe))],
    seed: scope.seed ?? header.settings.seed,
    repeat: scope.repeat ?? header.settings.repeat,
  };
}
