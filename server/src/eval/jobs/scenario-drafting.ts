import { markDisputed } from '../cases/disputed';
import { draftLanguageOf } from '../drafting/brief';
import { expectedUsage } from '../runner/cost';
import type { Dispatcher } from '../runner/dispatcher';
import type { CrossValidation } from '../runner/disputes';
import type { ScenarioJob } from '../scenarios/draft/ask';
import { crossValidateScenarios } from '../scenarios/draft/cross-validate';
import { draftScenarios, scenarioPlan, type DraftedScenarios } from '../scenarios/draft/draft';
import { addToScenarioFile, withDrafts } from '../scenarios/draft/write';
import { scenarioFileSchema } from '../scenarios/format';
import { EMPTY_SET } from '../scenarios/referee';
import type { Scenario } from '../scenarios/scenario';
import { isUnchecked } from './cross-validate';
import { planDialogues } from './dialogues';
import { estimateTrials, type Estimate } from './estimate';
import type { Listener } from './events';
import { checkWritable, saveOrRescue } from './save-drafts';
import type { Subject } from './subject';

/** A table's rows are longer than this, and a task is shorter. */
const TOKENS_PER_REPLY = 300;

export interface Wanted {
  perTool: number;
  language?: string;
}

export function scenarioJobOf(
  { tools, risks, agent, scenarioFile }: Subject,
  { perTool, language }: Wanted,
): ScenarioJob {
  const set = scenarioFile?.set ?? EMPTY_SET;
  // The state will hold dates, so a file that gets its first scenarios pins the day.
  const today = set.scenarios.length === 0 ? `${new Date().toISOString().slice(0, 10)}T09:00:00Z` : undefined;
  const { system = agent.system, now = agent.now ?? today, request = agent.request } = set.agent;
  return {
    tools,
    risks,
    set: { ...set, agent: { system, now, request } },
    perTool,
    language: draftLanguageOf({ language, tools }),
  };
}

export function estimateScenarioDrafting(job: ScenarioJob, drafter?: Dispatcher): Estimate {
  const { requests, scenarios } = scenarioPlan(job);
  const usages = requests.map((request) => ({ ...expectedUsage(request), output: TOKENS_PER_REPLY }));
  return { ...estimateTrials([], [], { payee: drafter ?? {}, usages }), cases: scenarios };
}

/** What was drafted is saved, and given to `onEnd`, even if a later request fails. */
export async function draftScenariosInto(
  path: string,
  subject: Subject,
  job: ScenarioJob,
  drafter: Dispatcher,
  listen: Listener,
  onEnd: (drafted: DraftedScenarios) => void,
): Promise<void> {
  checkWritable(path);
  const drafted: DraftedScenarios = { behaviour: {}, scenarios: [], gaps: [] };
  try {
    await draftScenarios(job, drafter, drafted, (progress) => listen({ type: 'progress', progress }));
  } finally {
    const { state = {}, behaviour, scenarios } = drafted;
    const now = job.set.scenarios.length === 0 ? job.set.agent.now : undefined;
    if ([state, behaviour, scenarios].some((items) => Object.keys(items).length > 0))
      await saveOrRescue(
        subject,
        path,
        () => addToScenarioFile(path, drafted, now),
        (blank) => withDrafts(blank, drafted, now),
      );
    onEnd(drafted);
  }
}

const uncheckedIn = ({ scenarioFile }: Subject): Scenario[] => scenarioFile?.set.scenarios.filter(isUnchecked) ?? [];

/** It counts the scenarios that `job` is yet to draft. */
export function estimateScenarioValidation(
  subject: Subject,
  job: ScenarioJob,
  validators: readonly Dispatcher[],
): Estimate {
  const standIns = Array.from({ length: scenarioPlan(job).scenarios }, (_, index) => ({
    id: ` ${index}`,
    user: { goal: '' },
  }));
  return estimateTrials(planDialogues(subject, [...uncheckedIn(subject), ...standIns], 1), validators);
}

/** Plays the drafted scenarios with each model, and marks the disputed ones in the file at `path`. */
export async function crossValidateScenarioFile(
  path: string,
  subject: Subject,
  validators: readonly Dispatcher[],
  standIn: Dispatcher,
  listen: Listener,
): Promise<CrossValidation> {
  const dialogues = planDialogues(subject, uncheckedIn(subject), 1);
  const result = await crossValidateScenarios(dialogues, validators, standIn, (progress) =>
    listen({ type: 'progress', progress }),
  );
  markDisputed(path, scenarioFileSchema, 'scenarios', result.disputed);
  return result;
}
