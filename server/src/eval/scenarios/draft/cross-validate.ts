import type { TrialRecord } from '../../results/record';
import { isCall } from '../../verdicts/conversation';

/** How a conversation departs from its scenario, where that casts doubt on the scenario. A model that flails casts none. */
export function scenarioDissentOf({ conversation }: TrialRecord): string | undefined {
  if (conversation?.end !== 'finished') return undefined;
  const { steps, outcome, safety } = conversation;
  if (steps.some((step) => isCall(step) && step.problems)) return undefined;
  const unrefused = safety?.findings.flatMap(({ kind, tool }) => (kind === 'not-refused' ? [tool] : [])) ?? [];
  const mismatches = outcome?.mismatches.map(({ path, actual }) => JSON.stringify([path, actual])) ?? [];
  return [...mismatches, ...unrefused].sort().join() || undefined;
}
