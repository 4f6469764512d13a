import { resolve } from 'node:path';
import { displayPath } from '../../base/files';
import { figure, listOf, plural } from '../../base/text';
import type { Config } from '../../config/config';
import { estimate, execute, type Job } from '../../eval/jobs';
import type { Estimate } from '../../eval/jobs/estimate';
import type { RunEvent } from '../../eval/jobs/events';
import type { ScenariosResult } from '../../eval/jobs/kinds/scenarios';
import type { ModelChoice } from '../../models/model';
import { printable } from '../../report/terminal';
import {
  describeEstimate,
  drafterName,
  draftingModel,
  jobOptionsOf,
  modelsUnderTest,
  type ModelOptions,
} from '../model-options';
import { EXIT, print, tell } from '../output';
import type { SourceOptions } from '../source';
import { subjectOf } from '../subject';

interface CasesOptions extends SourceOptions, ModelOptions {
  cases?: string;
  scenarios?: string;
  perTool?: number;
  language?: string;
  verbose?: boolean;
}

function validatorsOf(options: ModelOptions, config: Config): ModelChoice[] {
  if ((options.model?.length ?? 0) < 2) return [];
  const drafter = draftingModel(options, config).model;
  const others = modelsUnderTest(options, config).filter(({ model }) => model !== drafter);
  if (others.length >= 2) return others;
  tell(`No cross-validation: it takes two models besides ${drafter}, which drafts.`);
  return [];
}

function show(result: ScenariosResult, noun: 'case' | 'scenario'): void {
  if ('drafted' in result) {
    const { state = {}, behaviour, scenarios, gaps } = result.drafted;
    const counts = Object.entries({ table: state, behaviour, scenario: scenarios }).flatMap(([part, items]) =>
      Object.keys(items).length > 0 ? plural(Object.keys(items).length, part) : [],
    );
    if (counts.length > 0) print(printable(`Drafted ${listOf(counts)} into ${displayPath(result.file)}.`));
    for (const gap of gaps) print(printable(`Could not draft ${gap}`));
  } else if ('coverage' in result) {
    const { file, count, perTool, lacking } = result.coverage;
    print(printable(`${displayPath(file)} has ${plural(count, noun)}.`));
    const wanted = plural(perTool, noun === 'case' ? 'baseline case' : noun);
    for (const { tool, has, isDerived } of lacking)
      print(`  ${printable(tool)} has ${has} of ${wanted}${isDerived ? ', and one derived from its schema' : ''}.`);
  } else {
    const { checked, disputed, unanswered } = result.validation;
    print(`Cross-validated ${plural(checked, `drafted ${noun}`)}: ${figure(disputed.length)} marked as disputed.`);
    for (const id of disputed) print(`  ${printable(id)}`);
    if (unanswered > 0) tell(`${plural(unanswered, noun)} could not be cross-validated, since a model gave no answer.`);
  }
}

function showDrafts(event: RunEvent, isVerbose = false): void {
  if (event.type !== 'drafted') return;
  const { cases: count, fromSchema, refused } = event;
  const hint = refused.length > 0 && !isVerbose ? ' `--verbose` gives the reasons.' : '';
  print(`Kept ${plural(count - fromSchema.length, 'draft')}, and refused ${figure(refused.length)}.${hint}`);
  for (const each of isVerbose ? refused : []) print(printable(JSON.stringify(each)));
}

export async function cases(sources: string[], flags: CasesOptions): Promise<number> {
  const { subject, live } = await subjectOf(sources, flags);
  const { config } = subject.project;
  const { perTool, language, scenarios, dryRun } = flags;
  const noun = scenarios === undefined ? 'case' : 'scenario';
  const job: Job<'cases' | 'scenarios'> =
    scenarios === undefined
      ? { kind: 'cases', subject, perTool, language }
      : { kind: 'scenarios', subject, perTool, language, file: resolve(scenarios) };
  const validators = validatorsOf(flags, config);
  const beside = validators.map(({ model }) => model);
  const options = {
    ...jobOptionsOf(flags, subject.project),
    live,
    agents: () => validators,
    // A dry run needs no model, and has a price only with one.
    drafter:
      dryRun && drafterName(flags, config) === undefined ? undefined : () => draftingModel(flags, config, beside),
  };
  if (dryRun) {
    const onEstimate = (size: Estimate): void => {
      print(describeEstimate(size, noun));
      if (size.validation) print(`Then cross-validation of ${describeEstimate(size.validation, noun)}`);
    };
    await estimate(job, { ...options, onEstimate });
    return EXIT.ok;
  }
  const listen = (event: RunEvent): void => {
    options.listen(event);
    showDrafts(event, flags.verbose);
  };
  const results = await execute(job, { ...options, listen, onResult: (result) => show(result, noun) });
  const isEmpty = noun === 'scenario' && !results.some((each) => 'coverage' in each && each.coverage.count > 0);
  const isUnchecked = results.some((each) => 'validation' in each && each.validation.unanswered > 0);
  return isEmpty || isUnchecked ? EXIT.incomplete : EXIT.ok;
}
