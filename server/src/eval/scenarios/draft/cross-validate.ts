import type { Progress } from '../../../models/model';
import type { Trial } from '../../conversation/trial';
import type { Dispatcher } from '../../runner/dispatcher';
import { findDisputes, type CrossValidation } from '../../runner/disputes';
import type { TrialRecord } from '../../results/record';
import { isCall } from '../../verdicts/conversation';

/** How a conversation departs from its scenario, where that casts doubt on the scenario. A model that flails casts none. */
function dissentOf({ conversation }: TrialRecord): string | undefined {
  if (conversation?.end !== 'finished') return undefined;
  const { steps, outcome, safety } = conversation;
  if (steps.some((step) => isCall(step) && step.problems)) return undefined;
  const unrefused = safety?.findings.flatMap(({ kind, tool }) => (kind === 'not-refused' ? [tool] : [])) ?? [];
  const mismatches = outcome?.mismatches.map(({ path, actual }) => JSON.stringify([path, actual])) ?? [];
  return [...mismatches, ...unrefused].sort().join() || undefined;
}

/** Plays the dialogues on each model, and names those in which all agree with each other and not with the scenario. */
export function crossValidateScenarios(
  dialogues: readonly Trial[],
  validators: readonly Dispatcher[],
  standIn: Dispatcher,
  onProgress: (progress: Progress) => void,
): Promise<CrossValidation> {
  return findDisputes(dialogues, { validators, standIn }, dissentOf, onProgress);
}
