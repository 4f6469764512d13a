import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { listOf, plural } from '../../base/text';
import { withScenarios } from '../../eval/jobs/dialogues';
import type { Connection } from '../../eval/jobs/models';
import {
  crossValidateScenarioFile,
  draftScenariosInto,
  estimateScenarioDrafting,
  estimateScenarioValidation,
  scenarioJobOf,
  type Wanted,
} from '../../eval/jobs/scenario-drafting';
import { checkJudgeable, type Subject } from '../../eval/jobs/subject';
import { printable } from '../../report/terminal';
import type { Dispatcher } from '../../eval/runner/dispatcher';
import type { ScenarioJob } from '../../eval/scenarios/draft/ask';
import { scenarioPlan, scenariosOf, writingTools, type DraftedScenarios } from '../../eval/scenarios/draft/draft';
import { showDraftingEstimate } from '../model-options';
import { EXIT, print } from '../output';
import { showDisputes } from './disputes';

interface Options extends Wanted {
  scenarios: string;
  dryRun?: boolean;
}

export interface Drafters {
  drafter: () => Promise<Dispatcher>;
  /** A dry run needs no model, and has a price only with one. */
  isNamed: boolean;
  validators: readonly Dispatcher[];
  connection: Connection;
}

function showDrafted(path: string, { state = {}, behaviour, scenarios, gaps }: DraftedScenarios): void {
  const counts = Object.entries({ table: state, behaviour, scenario: scenarios }).flatMap(([noun, items]) =>
    Object.keys(items).length > 0 ? plural(Object.keys(items).length, noun) : [],
  );
  if (counts.length > 0) print(printable(`Drafted ${listOf(counts)} into ${displayPath(path)}.`));
  for (const gap of gaps) print(printable(`Could not draft ${gap}`));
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
  const { drafter, isNamed, validators, connection } = models;
  const path = resolve(options.scenarios);
  if (!/\.(ya?ml|json)$/i.test(path))
    throw new InputError(`${displayPath(path)} cannot hold scenarios. Name a file that ends in .scenarios.yaml.`);
  const open = async (): Promise<Subject> =>
    existsSync(path) ? withScenarios(subject, path) : { ...subject, scenarioFile: undefined };
  const before = await open();
  const job = scenarioJobOf(before, options);
  if (writingTools(job).length === 0)
    throw new InputError(
      'No tool here writes, so there is no task to draft. If one does, set its risk in toolgauge.json.',
    );
  checkJudgeable(subject, new Set(job.tools.map(({ name }) => name)));

  if (options.dryRun) {
    const drafting = estimateScenarioDrafting(job, isNamed ? await drafter() : undefined);
    const validation = validators.length > 0 ? estimateScenarioValidation(before, job, validators) : undefined;
    showDraftingEstimate(connection, 'scenario', drafting, validation);
    return EXIT.ok;
  }

  if (scenarioPlan(job).requests.length > 0)
    await draftScenariosInto(path, subject, job, await drafter(), connection.listen, (drafted) =>
      showDrafted(path, drafted),
    );
  const after = await open();
  if (after.scenarioFile) showCoverage(path, scenarioJobOf(after, options));
  if (!after.scenarioFile?.set.scenarios.length) return EXIT.incomplete;
  if (validators.length === 0) return EXIT.ok;
  return showDisputes(
    await crossValidateScenarioFile(path, after, validators, await drafter(), connection.listen),
    'scenario',
  );
}
