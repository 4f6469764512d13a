import { groupBy, takeInTurn } from '../../base/collections';
import { InputError } from '../../base/errors';
import { seededRandom } from '../../base/random';
import { code, didYouMean, listOf } from '../../base/text';
import type { Case } from '../cases/case';
import { ALL_PROBES, PROBE_CHOICES, probeHas, probesThat } from '../../config/probes';
import { abstain } from './abstain';
import { baseline, parameters } from './as-written';
import { caseTrial } from './case-trial';
import { format } from './format';
import type { CaseProbeId, Probe, ProbeInput } from './probe';
import { prompt } from './prompt';
import { remedies } from './remedies';
import { scale } from './scale';
import type { Trial } from '../conversation/trial';

const PROBES: Record<CaseProbeId, Probe> = { baseline, parameters, abstain, format, scale, remedies, prompt };
const CASE_PROBES = ALL_PROBES.filter((id) => !probeHas('isConversation', id));
const DEFAULT_PROBES: readonly string[] = probesThat('isDefault');
/** What `--probes` takes. */
export const PROBE_IDS: readonly string[] = PROBE_CHOICES.map(({ id }) => id);

export interface ProbePlan {
  probes: string[];
  trials: Trial[];
  notRun: { probe: string; variant: string | null; reason: string }[];
}

export function checkProbeIds(ids: readonly string[]): void {
  const unknown = ids.find((id) => !PROBE_IDS.includes(id));
  if (unknown === undefined) return;
  throw new InputError(
    `${code(unknown)} is not a probe.${didYouMean(unknown, PROBE_IDS) || ` The probes are ${listOf(PROBE_IDS)}.`}`,
  );
}

export function planTrials(input: ProbeInput, asked: readonly string[] | undefined, repeats: number): ProbePlan {
  const chosen = Object.values(PROBES).filter(
    (each) => each === baseline || (asked ?? DEFAULT_PROBES).includes(each.id),
  );
  const controls = chosen.flatMap((probe) => probe.controls ?? []);
  const plan: ProbePlan = { probes: [], trials: [], notRun: [] };
  for (const id of CASE_PROBES) {
    const probe = chosen.find((each) => each.id === id);
    const variants = ((probe ?? controls.find((each) => each.id === id))?.variants(input) ?? []).filter(
      (variant) => !('notRun' in variant && variant.lacksCases) || asked?.includes(id),
    );
    if (probe && variants.length > 0) plan.probes.push(id);
    for (const variant of variants) {
      if ('notRun' in variant) {
        plan.notRun.push({ probe: id, variant: variant.name, reason: variant.notRun });
        continue;
      }
      for (let repeat = 0; repeat < repeats; repeat++) {
        for (const question of variant.questions) {
          const key = { case: question.testCase.id, probe: id, variant: variant.name, repeat };
          const plain = caseTrial(key, question, input);
          plan.trials.push(variant.adapt?.(plain, question) ?? plain);
        }
      }
    }
  }
  // Trials that offer the same tools come together, so that prompt caches hit.
  return { ...plan, trials: [...groupBy(plan.trials, (trial) => trial.tools).values()].flat() };
}

/** A seeded sample that takes from each tool in turn, in the order of the file. */
export function sampleCases(cases: readonly Case[], size: number, seed: number): Case[] {
  const chosen = takeInTurn(seededRandom(seed, 'sample').shuffle(cases), (each) => each.expect[0]?.tool, size);
  return cases.filter((each) => chosen.has(each));
}
