import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath, withFile } from '../../base/files';
import { figure, listOf, plural } from '../../base/text';
import { planDialogues, withScenarios } from '../../benchmark/dialogues';
import { estimateTrials, type Estimate } from '../../benchmark/estimate';
import type { Listener } from '../../benchmark/events';
import { checkJudgeable, type Subject } from '../../benchmark/subject';
import { languageOf } from '../../draft/brief';
import type { Progress } from '../../models/model';
import { printable } from '../../report/terminal';
import { expectedUsage } from '../../run/cost';
import type { Dispatcher } from '../../run/dispatcher';
import type { ScenarioJob } from '../../scenarios/draft/ask';
import { crossValidateScenarios } from '../../scenarios/draft/cross-validate';
import {
  draftScenarios,
  scenarioPlan,
  scenariosOf,
  writingTools,
  type DraftedScenarios,
} from '../../scenarios/draft/draft';
import { addToScenarioFile, markDisputed } from '../../scenarios/draft/write';
import { EMPTY_SET } from '../../scenarios/referee';
import type { Scenario } from '../../scenarios/scenario';
import { describeEstimate } from '../model-options';
import { EXIT, print, tell } from '../output';

/** A table's rows are longer than this, and a task is shorter. */
const TOKENS_PER_REPLY = 300;

interface Options {
  scenarios: string;
  perTool: number;
  language?: string;
  dryRun?: boolean;
}

export interface Drafters {
  drafter: () => Promise<Dispatcher>;
  /** A dry run needs no model, and has a price only with one. */
  isNamed: boolean;
  validators: readonly Dispatcher[];
  listen: Listener;
}

function jobOf({ tools, risks, agent, scenarioFile }: Subject, { perTool, language }: Options): ScenarioJob {
  const set = scenarioFile?.set ?? EMPTY_SET;
  // The state will hold dates, so a file that gets its first scenarios pins the day.
  const today = set.scenarios.length === 0 ? `${new Date().toISOString().slice(0, 10)}T09:00:00Z` : undefined;
  const { system = agent.system, now = agent.now ?? today, request = agent.request } = set.agent;
  return {
    tools,
    risks,
    set: { ...set, agent: { system, now, request } },
    perTool,
    language: languageOf({ language, tools }),
  };
}

function estimateOf(job: ScenarioJob, drafter?: Dispatcher): Estimate {
  const { requests, scenarios } = scenarioPlan(job);
  const usages = requests.map((request) => ({ ...expectedUsage(request), output: TOKENS_PER_REPLY }));
  return { ...estimateTrials([], [], { payee: drafter ?? {}, usages }), cases: scenarios };
}

const uncheckedIn = ({ scenarioFile }: Subject): Scenario[] =>
  scenarioFile?.set.scenarios.filter(({ origin, disputed }) => origin === 'drafted' && disputed === undefined) ?? [];

async function draftInto(
  path: string,
  job: ScenarioJob,
  drafter: Dispatcher,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  withFile('write', path, () => accessSync(dirname(path), constants.W_OK));
  const drafted: DraftedScenarios = { behaviour: {}, scenarios: [], gaps: [] };
  try {
    await draftScenarios(job, drafter, drafted, onProgress);
  } finally {
    const counts = Object.entries({
      table: drafted.state ?? {},
      behaviour: drafted.behaviour,
      scenario: drafted.scenarios,
    }).flatMap(([noun, items]) => (Object.keys(items).length > 0 ? plural(Object.keys(items).length, noun) : []));
    if (counts.length > 0) {
      addToScenarioFile(path, drafted, job.set.scenarios.length === 0 ? job.set.agent.now : undefined);
      print(printable(`Drafted ${listOf(counts)} into ${displayPath(path)}.`));
    }
    for (const gap of drafted.gaps) print(printable(`Could not draft ${gap}`));
  }
}

function showCoverage(path: string, job: ScenarioJob): void {
  const { scenarios } = job.set;
  print(printable(`${displayPath(path)} has ${plural(scenarios.length, 'scenario')}.`));
  for (const { name } of writingTools(job)) {
    const { length } = scenariosOf(name, scenarios);
    if (length < job.perTool) print(`  ${printable(name)} has ${length} of ${plural(job.perTool, 'scenario')}.`);
  }
}

/** `toolgauge cases --scenarios`. */
export async function draftScenarioFile(subject: Subject, options: Options, models: Drafters): Promise<number> {
  const { drafter, isNamed, validators, listen } = models;
  const onProgress = (progress: Progress): void => listen({ type: 'progress', progress });
  const path = resolve(options.scenarios);
  if (!/\.(ya?ml|json)$/i.test(path))
    throw new InputError(`${displayPath(path)} cannot hold scenarios. Name a file that ends in .scenarios.yaml.`);
  const open = async (): Promise<Subject> =>
    existsSync(path) ? withScenarios(subject, path) : { ...subject, scenarioFile: undefined };
  const before = await open();
  const job = jobOf(before, options);
  if (writingTools(job).length === 0)
    throw new InputError(
      'No tool here writes, so there is no task to draft. If one does, set its risk in toolgauge.json.',
    );
  checkJudgeable(subject, new Set(job.tools.map(({ name }) => name)));

  const { requests, scenarios } = scenarioPlan(job);
  if (options.dryRun) {
    print(describeEstimate(estimateOf(job, isNamed ? await drafter() : undefined), 'scenario'));
    if (validators.length > 0) {
      const standIns = Array.from({ length: scenarios }, (_, index) => ({ id: ` ${index}`, user: { goal: '' } }));
      const dialogues = planDialogues(before, [...uncheckedIn(before), ...standIns], 1);
      print(`Then cross-validation of ${describeEstimate(estimateTrials(dialogues, validators), 'scenario')}`);
    }
    return EXIT.ok;
  }

  if (requests.length > 0) await draftInto(path, job, await drafter(), onProgress);
  const after = await open();
  if (after.scenarioFile) showCoverage(path, jobOf(after, options));
  if (!after.scenarioFile?.set.scenarios.length) return EXIT.incomplete;
  if (validators.length === 0) return EXIT.ok;

  const dialogues = planDialogues(after, uncheckedIn(after), 1);
  const { checked, disputed, unanswered } = await crossValidateScenarios(
    dialogues,
    validators,
    await drafter(),
    onProgress,
  );
  markDisputed(path, new Set(disputed));
  print(`Cross-validated ${plural(checked, 'drafted scenario')}: ${figure(disputed.length)} marked as disputed.`);
  for (const id of disputed) print(`  ${printable(id)}`);
  if (unanswered === 0) return EXIT.ok;
  tell(`${plural(unanswered, 'scenario')} could not be cross-validated, since a model gave no answer.`);
  return EXIT.incomplete;
}
