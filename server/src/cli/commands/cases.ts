import { displayPath } from '../../base/files';
import { plural } from '../../base/text';
import { crossValidate, isUnchecked, validationTrials } from '../../eval/jobs/cross-validate';
import { draftInto } from '../../eval/jobs/drafting';
import { estimateDrafting, estimateTrials } from '../../eval/jobs/estimate';
import { withModels } from '../../eval/jobs/models';
import type { Subject } from '../../eval/jobs/subject';
import type { Config } from '../../config/config';
import { baselineOf } from '../../eval/drafting/brief';
import { DEFAULT_CASES_PER_TOOL, draftingPlan, type DraftJob } from '../../eval/drafting/draft';
import type { ModelChoice } from '../../models/model';
import { printable } from '../../report/terminal';
import type { Dispatcher } from '../../eval/runner/dispatcher';
import {
  connectionOf,
  drafterName,
  draftingModel,
  modelsUnderTest,
  showDraftingEstimate,
  type ModelOptions,
} from '../model-options';
import { EXIT, print, tell } from '../output';
import type { SourceOptions } from '../source';
import { subjectOf } from '../subject';
import { showDisputes } from './disputes';
import { draftScenarioFile } from './draft-scenarios';

export interface CasesOptions extends SourceOptions, ModelOptions {
  cases?: string;
  scenarios?: string;
  perTool?: number;
  language?: string;
}

function validatorsOf(options: ModelOptions, config: Config): ModelChoice[] {
  if ((options.model?.length ?? 0) < 2) return [];
  const drafter = draftingModel(options, config).model;
  const others = modelsUnderTest(options, config).filter(({ model }) => model !== drafter);
  if (others.length >= 2) return others;
  tell(`No cross-validation: it takes two models besides ${drafter}, which drafts.`);
  return [];
}

function showCoverage({ casePath, cases, tools }: Subject, perTool: number): void {
  print(printable(`${displayPath(casePath)} has ${plural(cases.length, 'case')}.`));
  for (const { name } of tools) {
    const { length } = baselineOf(name, cases);
    if (length >= perTool) continue;
    const isDerived = cases.some(({ origin, expect }) => origin === 'schema' && expect[0]?.tool === name);
    const derived = isDerived ? ', and one derived from its schema' : '';
    print(`  ${printable(name)} has ${length} of ${plural(perTool, 'baseline case')}${derived}.`);
  }
}

export async function cases(sources: string[], options: CasesOptions): Promise<number> {
  const before = await subjectOf(sources, options);
  const { tools, agent, project, paraphrases } = before;
  const { perTool = DEFAULT_CASES_PER_TOOL, language, scenarios } = options;
  const job: DraftJob = { tools, wanted: tools, agent, existing: before.cases, perTool, language, paraphrases };
  const connection = connectionOf(options, project);

  return withModels(connection, async (dispatcherFor) => {
    const validators: Dispatcher[] = [];
    for (const choice of validatorsOf(options, project.config)) validators.push(await dispatcherFor(choice));
    const beside = validators.map(({ model }) => model.id);
    const drafter = (): Promise<Dispatcher> => dispatcherFor(draftingModel(options, project.config, beside));
    const isNamed = drafterName(options, project.config) !== undefined;
    if (scenarios !== undefined) {
      const models = { drafter, isNamed, validators, connection };
      return draftScenarioFile(before, { ...options, scenarios, perTool }, models);
    }

    const { requests, standIns } = draftingPlan(job);
    if (options.dryRun) {
      const drafting = estimateDrafting(job, isNamed ? await drafter() : undefined);
      const unchecked = [...before.cases.filter(isUnchecked), ...standIns];
      const validation =
        validators.length > 0 ? estimateTrials(validationTrials(unchecked, before), validators) : undefined;
      showDraftingEstimate(connection, 'case', drafting, validation);
      return EXIT.ok;
    }

    const subject = requests.length > 0 ? await draftInto(before, job, await drafter(), connection.listen) : before;
    showCoverage(subject, perTool);
    if (validators.length === 0) return EXIT.ok;
    return showDisputes(await crossValidate(subject, validators, connection.listen), 'case');
  });
}
