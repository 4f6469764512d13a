import { parseArguments } from '../../base/arguments';
import { unlessThrown } from '../../base/errors';
import { TooSlow } from '../../base/time-limit';
import { UnusableSchema } from '../../base/schema/validator';
import type { ToolCall } from '../../models/model';
import { earlierReplies, hasOldRules } from '../results/old-rules';
import type { Run, TrialRecord } from '../results/record';
import { isAsWritten } from '../results/scores';
import { argumentProblems } from '../verdicts/arguments';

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

/** The old rules went on after an invalid look-up, and today's do not. A comparison has no validator to tell. */
export function withInvalidSteps({ header, trials }: Run): Run {
  if (!hasOldRules(header)) return { header, trials };
  const cases = new Map(header.cases.map((each) => [each.id, each]));
  const schemas = new Map(header.toolset.tools.map(({ name, parameters }) => [name, parameters]));
  const isInvalid = ({ name, arguments: written }: ToolCall): boolean =>
    unlessThrown(TooSlow, () =>
      unlessThrown(UnusableSchema, () => argumentProblems(schemas.get(name) ?? {}, parseArguments(written) ?? {})),
    )?.length !== 0;
  const marked = (trial: TrialRecord): TrialRecord => {
    const testCase = trial.recovered && isAsWritten(trial) ? cases.get(trial.case) : undefined;
    const steps = testCase ? earlierReplies(trial, testCase) : [];
    return steps.some(({ calls }) => calls.some(isInvalid)) ? { ...trial, invalidStep: true } : trial;
  };
  return { header, trials: trials.map(marked) };
}
