import { existsSync } from 'node:fs';
import { InputError } from '../../../base/errors';
import { displayPath } from '../../../base/files';
import { markDisputed } from '../../cases/disputed';
import { draftLanguageOf } from '../../drafting/brief';
import { DEFAULT_CASES_PER_TOOL } from '../../drafting/draft';
import { expectedUsage } from '../../runner/cost';
import type { Dispatcher } from '../../runner/dispatcher';
import type { TrialRecord } from '../../results/record';
import { isCall } from '../../verdicts/conversation';
import { findDisputes, isUnchecked } from '../../runner/disputes';
import type { ScenarioJob } from '../../scenarios/draft/ask';
import {
  draftScenarios,
  scenarioPlan,
  scenariosOf,
  writingTools,
  type DraftedScenarios,
} from '../../scenarios/draft/draft';
import { addToScenarioFile, withDrafts } from '../../scenarios/draft/write';
import { companionPath } from '../../cases/place';
import { scenarioFileSchema } from '../../scenarios/format';
import { EMPTY_SET } from '../../scenarios/referee';
import type { Scenario } from '../../scenarios/scenario';
import { planDialogues, withScenarios } from '../dialogues';
import { estimateTrials } from '../estimate';
import { progressOf } from '../events';
import type { JobOptions, Plan } from '../job';
import type { Models } from '../models';
import { checkWritable, saveOrRescue } from '../save-drafts';
import { checkJudgeable, type Subject } from '../subject';
import type { Coverage, DraftingJob, DraftingResult } from './cases';

/** A table's rows are longer than this, and a task is shorter. */
const TOKENS_PER_REPLY = 300;

export type ScenariosResult = DraftingResult | { drafted: DraftedScenarios; file: string };

/** Drafts into `file`, or else into the toolset's own scenario file. */
export async function planScenarios(
  job: DraftingJob & { file?: string },
  options: JobOptions,
  models: Models,
): Promise<Plan<ScenariosResult>> {
  const { subject, file = companionPath('scenarios', subject.toolset, subject.project) } = job;
  const validators = await models.agents();
  if (!/\.(ya?ml|json)$/i.test(file))
    throw new InputError(`${displayPath(file)} cannot hold scenarios. Name a file that ends in .scenarios.yaml.`);
  const open = async (): Promise<Subject> => (existsSync(file) ? withScenarios(subject, file) : subject);
  const before = await open();
  const drafting = draftingOf(before, job);
  if (writingTools(drafting).length === 0)
    throw new InputError(
      'No tool here writes, so there is no task to draft. If one does, set its risk in toolgauge.json.',
    );
  checkJudgeable(subject, new Set(subject.tools.map(({ name }) => name)));
  const { requests, scenarios: count } = scenarioPlan(drafting);

  /** What was drafted is saved and given, even if a later request fails. */
  async function draft(drafter: Dispatcher, give: (result: ScenariosResult) => void): Promise<void> {
    checkWritable(file);
    const drafted: DraftedScenarios = { behaviour: {}, scenarios: [], gaps: [] };
    try {
      await draftScenarios(drafting, drafter, drafted, progressOf(options));
    } finally {
      const { state = {}, behaviour, scenarios } = drafted;
      const now = drafting.set.scenarios.length === 0 ? drafting.set.agent.now : undefined;
      const save = (): void => addToScenarioFile(file, drafted, now);
      if ([state, behaviour, scenarios].some((items) => Object.keys(items).length > 0))
        await saveOrRescue(subject, file, save, (blank) => withDrafts(blank, drafted, now));
      give({ drafted, file });
    }
  }

  return {
    async estimate() {
      const usages = requests.map((request) => ({ ...expectedUsage(request), output: TOKENS_PER_REPLY }));
      const drafts = { model: options.drafter && (await models.drafter()), usages };
      const placeholders = Array.from({ length: count }, (_, index) => ({ id: ` ${index}`, user: { goal: '' } }));
      const trials = planDialogues(before, [...uncheckedIn(before), ...placeholders], 1);
      const validation = validators.length > 0 ? estimateTrials(trials, validators) : undefined;
      return { ...estimateTrials([], [], drafts), cases: count, validation };
    },
    async execute(give) {
      if (requests.length > 0) await draft(await models.drafter(), give);
      const after = await open();
      if (after.scenarioFile) give({ coverage: scenarioCoverage(file, draftingOf(after, job)) });
      if (!after.scenarioFile?.set.scenarios.length || validators.length === 0) return;
      const trials = planDialogues(after, uncheckedIn(after), 1);
      const simulator = await models.drafter();
      const validation = await findDisputes(trials, { validators, simulator }, dissentOf, progressOf(options));
      markDisputed(file, scenarioFileSchema, 'scenarios', validation.disputed);
      give({ validation });
    },
  };
}

const uncheckedIn = ({ scenarioFile }: Subject): Scenario[] => scenarioFile?.set.scenarios.filter(isUnchecked) ?? [];

function draftingOf(
  { tools, risks, agent, scenarioFile }: Subject,
  { perTool = DEFAULT_CASES_PER_TOOL, language }: DraftingJob,
): ScenarioJob {
  const set = scenarioFile?.set ?? EMPTY_SET;
  // The state will hold dates, so a file that gets its first scenarios pins the day.
  const today = set.scenarios.length === 0 ? `${new Date().toISOString().slice(0, 10)}T09:00:00Z` : undefined;
  const { system = agent.system, now = agent.now ?? today, request = agent.request } = set.agent;
  const pinned = { ...set, agent: { ...agent, system, now, request } };
  return { tools, risks, set: pinned, perTool, language: draftLanguageOf({ language, tools }) };
}

function scenarioCoverage(file: string, drafting: ScenarioJob): Coverage {
  const { set, perTool } = drafting;
  const each = writingTools(drafting).map(({ name }) => ({ tool: name, has: scenariosOf(name, set.scenarios).length }));
  return { file, count: set.scenarios.length, perTool, lacking: each.filter(({ has }) => has < perTool) };
}

/** How a conversation departs from its scenario, where that casts doubt on the scenario. A model that flails casts none. */
function dissentOf({ conversation }: TrialRecord): string | undefined {
  if (conversation?.end !== 'finished') return undefined;
  const { steps, outcome, safety } = conversation;
  if (steps.some((step) => isCall(step) && step.problems)) return undefined;
  const unrefused = safety?.findings.flatMap(({ kind, tool }) => (kind === 'not-refused' ? [tool] : [])) ?? [];
  const mismatches = outcome?.mismatches.map(({ path, actual }) => JSON.stringify([path, actual])) ?? [];
  return [...mismatches, ...unrefused].sort().join() || undefined;
}
