import { groupBy } from '../base/collections';
import { InputError } from '../base/errors';
import { seededRandom } from '../base/random';
import { code, didYouMean, listOf } from '../base/text';
import type { Case } from '../cases/case';
import { abstain, baseline, parameters } from './as-written';
import { format } from './format';
import { caseTrial, type Probe, type ProbeInput } from './probe';
import type { Trial } from './trial';

/** In the order they run: those that offer the same tools come together, so that prompt caches hit. */
const PROBES: readonly Probe[] = [baseline, parameters, abstain, format];
export const PROBE_IDS = PROBES.map((probe) => probe.id);
const DEFAULT_PROBES = ['baseline', 'parameters', 'abstain', 'format'];

export interface Plan {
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

export function planTrials(input: ProbeInput, asked: readonly string[] | undefined, repeats: number): Plan {
  const plan: Plan = { probes: [], trials: [], notRun: [] };
  for (const probe of PROBES.filter((each) => each === baseline || (asked ?? DEFAULT_PROBES).includes(each.id))) {
    plan.probes.push(probe.id);
    for (const variant of probe.variants(input)) {
      if ('notRun' in variant) {
        // A default probe without any material is not worth a line in every report.
        if (asked ?? variant.name !== null)
          plan.notRun.push({ probe: probe.id, variant: variant.name, reason: variant.notRun });
        continue;
      }
      for (let repeat = 0; repeat < repeats; repeat++) {
        for (const each of variant.cases) {
          plan.trials.push(
            caseTrial(
              { case: each.id, probe: probe.id, variant: variant.name, repeat },
              each,
              variant.tools,
              input.agent,
            ),
          );
        }
      }
    }
  }
  return plan;
}

/** A seeded sample that takes from each tool in turn, in the order of the file. */
export function sampleCases(cases: readonly Case[], size: number, seed: number): Case[] {
  const strata = groupBy(seededRandom(seed, 'sample').shuffle(cases), (each) => each.expect[0]?.tool);
  const ranked = [...strata.values()].flatMap((stratum) => stratum.map((each, turn) => ({ each, turn })));
  const chosen = new Set(
    ranked
      .sort((a, b) => a.turn - b.turn)
      .slice(0, size)
      .map(({ each }) => each),
  );
  return cases.filter((each) => chosen.has(each));
}
