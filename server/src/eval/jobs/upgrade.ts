import { memoize } from '../../base/collections';
import { isSameJson } from '../../base/json';
import type { Reply } from '../../models/model';
import { messagesOf, type Case } from '../cases/case';
import type { Trial } from '../conversation/trial';
import { earlierReplies } from '../results/old-rules';
import { RUN_FILE_VERSION, type Run, type TrialRecord } from '../results/record';
import { isConversation } from '../results/verdicts';
import type { collectOffers } from '../runner/offers';
import { idOf } from '../verdicts/trial-key';
import type { Prepared } from './run';

const GO_AHEAD: Reply = { text: '', calls: [], raw: null };

/**
 * A run of the old rules, to be finished under today's, since no file mixes the two. Its cases are judged again on the
 * replies that they have: asking afresh only where they failed would flatter the run.
 */
export function upgraded(
  { header, trials }: Run,
  planned: readonly Trial[],
  { offerOf, ...offered }: ReturnType<typeof collectOffers>,
): Prepared {
  const records = new Map(trials.map((trial) => [idOf(trial), trial]));
  const cases = new Map(header.cases.map((each) => [each.id, each]));
  const pool = [...header.toolset.tools, ...header.changedTools];
  const offers = header.offers.map((indexes) => JSON.stringify(indexes.map((index) => pool[index])));
  const textOf = memoize((tools: Trial['tools']) => JSON.stringify(tools));
  const kept: TrialRecord[] = [];
  const pending: Trial[] = [];
  for (const trial of planned) {
    const record = records.get(idOf(trial.key));
    if (record && isConversation(record)) kept.push({ ...record, offer: offerOf(trial) });
    else if (record && offers[record.offer] === textOf(trial.tools))
      pending.push(withReplies(trial, record, cases.get(record.case)));
    else pending.push(trial);
  }
  // What has replies comes first, so that a cap or a fault costs the least of it.
  pending.sort((a, b) => Number(!a.given) - Number(!b.given));
  const toolset = { ...header.toolset, withoutNative: true as const };
  return {
    soFar: { header: { ...header, ...offered, toolset, version: RUN_FILE_VERSION }, trials: kept },
    pending,
    offerOf,
  };
}

function withReplies(trial: Trial, record: TrialRecord, testCase: Case | undefined): Trial {
  const { reply, messages, usage = reply?.usage, latencyMs, cached, reused } = record;
  if (!reply || !testCase) return trial;
  const opening = trial.request.messages;
  // A question that a remedy asks first is kept only where it ended the trial.
  const wasAskedFirst = !isSameJson(messages.slice(0, opening.length), opening);
  // Nor is a reply kept whole that could not be read, and was answered in the user's name.
  if (messages.slice(messagesOf(testCase).length).some(({ role }) => role === 'user')) return trial;
  const marks = { ...(cached && { cached }), reused };
  const earlier = [...(wasAskedFirst ? [GO_AHEAD] : []), ...earlierReplies(record, testCase)];
  const given = [
    ...earlier.map((each) => ({ reply: each, ...marks })),
    { reply: { ...reply, usage }, latencyMs, ...marks },
  ];
  return { ...trial, given };
}
