import type { Progress } from '../../models/model';
import type { Dialogue } from '../../probes/trial';
import type { Dispatcher } from '../../run/dispatcher';
import type { TrialRecord } from '../../run/record';
import { runTrial } from '../../run/runner';
import { isCall } from '../../score/conversation';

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
export async function crossValidateScenarios(
  dialogues: readonly Dialogue[],
  validators: readonly Dispatcher[],
  standIn: Dispatcher,
  onProgress: (progress: Progress) => void,
): Promise<{ checked: number; disputed: string[]; unanswered: number }> {
  const records = new Map(dialogues.map(({ key }): [string, TrialRecord[]] => [key.case, []]));
  const total = dialogues.length * validators.length;
  let done = 0;
  for (const dispatcher of validators) {
    await dispatcher.forEach(dialogues, async (dialogue) => {
      const record = await runTrial(dialogue, 0, dispatcher, standIn);
      records.get(record.case)?.push(record);
      onProgress({ phase: 'run', message: 'Cross-validating', done: ++done, total });
    });
  }
  const disputed = [...records].flatMap(([id, answers]) => {
    const dissents = new Set(answers.map(dissentOf));
    return dissents.size === 1 && !dissents.has(undefined) ? [id] : [];
  });
  const unanswered = [...records.values()].filter((answers) => answers.some(({ status }) => status === 'errored'));
  return { checked: records.size - unanswered.length, disputed, unanswered: unanswered.length };
}
