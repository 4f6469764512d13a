import { InputError } from '../../base/errors';
import { code } from '../../base/text';
import type { ModelRequest } from '../../models/model';
import { planTrials } from '../probes/plan';
import type { TrialKey } from '../conversation/trial';
import type { Run } from '../results/record';
import { recordedRequest } from '../results/request';
import { isConversation } from '../results/verdicts';

/** What the run file does not record, such as the style of a prompt, follows from planning the trial again. */
export async function lastRequest(
  { header, trials }: Run,
  key: TrialKey,
): Promise<{ request: ModelRequest; adaptations: string[] }> {
  const isSameAsking = (other: TrialKey): boolean =>
    other.case === key.case && other.probe === key.probe && other.variant === key.variant;
  const record = trials.find((each) => isSameAsking(each) && each.repeat === key.repeat);
  if (!record) throw new InputError(`This run has no such trial of the case ${code(key.case)}.`);
  if (isConversation(record)) {
    throw new InputError(
      `${code(key.case)} is a conversation, and a run file does not hold all that was sent in it. Only a case can be copied as curl.`,
    );
  }

  const { toolset, agent, cases, paraphrases = {}, settings } = header;
  const input = {
    toolset,
    tools: toolset.tools,
    risks: toolset.risks ?? {},
    agent,
    cases,
    paraphrases,
    seed: settings.seed,
  };
  const trial = (await planTrials(input, settings.probes, 1)).trials.find((each) => isSameAsking(each.key));
  if (!trial) throw new InputError('This Toolgauge plans other trials than the one that made the run.');
  // A trial that errored has no reply to tell what was forced, so the others do.
  const ids = new Set((record.reply ? [record] : trials).flatMap(({ reply }) => reply?.adaptations ?? []));
  const recorded = { ...trial.request, ...recordedRequest(header, record) };
  return {
    request: trial.asSent?.({ ...recorded, messages: record.sent ?? record.messages }) ?? recorded,
    adaptations: [...ids],
  };
}
