import type { TrialRecord } from '../results/record';

/** How 1.0.0 worded each adaptation, and its id. */
const SENTENCES: [RegExp, string][] = [
  [/^The model refused `(\w+)`, so it was .*/, 'refused:$1'],
  [/^The model refused Chat Completions, .*/, 'responses-api'],
  [/^The provider takes no schema for its reply, .*/, 'schema-in-prompt'],
  [/^Arguments of earlier calls that were not a JSON object .*/, 'object-arguments'],
  [/^The model demands thought signatures, .*/, 'thought-signatures'],
  [/^The model demands `reasoning_content`, .*/, 'empty-reasoning'],
];

/** Replies from 1.0.0, in its runs or out of its cache, record a forced change only by its sentence. */
export function withAdaptationIds(trial: TrialRecord): TrialRecord {
  const { reply } = trial;
  if (!reply?.forced || reply.adaptations) return trial;
  const adaptations = reply.forced.flatMap((text) =>
    SENTENCES.filter(([sentence]) => sentence.test(text)).map(([sentence, id]) => text.replace(sentence, id)),
  );
  return adaptations.length > 0 ? { ...trial, reply: { ...reply, adaptations } } : trial;
}
