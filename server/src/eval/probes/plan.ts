import { groupBy, takeInTurn } from '../../base/collections';
import { InputError } from '../../base/errors';
import { seededRandom } from '../../base/random';
import { code, didYouMean, listOf } from '../../base/text';
import type { Case } from '../cases/case';
import { ALL_PROBES, PROBE_CHOICES, probeHas, probesThat, type ProbeId } from '../../config/probes';
import { caseTrial } from './case-trial';
import type { Probe, ProbeInput } from './probe';
import type { Trial } from '../conversation/trial';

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

/** The code of each probe that asks cases, found by its id. */
export function loadProbes(): Promise<{ id: ProbeId; probe: Probe }[]> {
  return Promise.all(
    ALL_PROBES.filter((id) => !probeHas('isConversation', id)).map(async (id) => {
      const { default: probe } = (await import(`./kinds/${id}.ts`)) as { default: Probe };
      return { id, probe };
    }),
  );
}

export async function planTrials(
  input: ProbeInput,
  asked: readonly string[] | undefined,
  repeats: number,
): Promise<ProbePlan> {
  return planWith(await loadProbes(), input, asked, repeats);
}

export function planWith(
  probes: Awaited<ReturnType<typeof loadProbes>>,
  input: ProbeInput,
  asked: readonly string[] | undefined,
  repeats: number,
): ProbePlan {
  const chosen = probes.filter(({ id }) => id === 'baseline' || (asked ?? DEFAULT_PROBES).includes(id));
  const plan: ProbePlan = { probes: [], trials: [], notRun: [] };
  for (const { id } of probes) {
    const probe = chosen.find((each) => each.id === id)?.probe;
    const yardstick = chosen.map((each) => each.probe.comparedWith?.[id]).find(Boolean);
    const variants = ((probe ?? yardstick)?.variants(input) ?? []).filter(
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
