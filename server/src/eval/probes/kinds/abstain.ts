import { groupBy } from '../../../base/collections';
import { calledBefore, guidanceOf, messagesOf, toolsOf, type Case } from '../../cases/case';
import { textOf } from '../../../models/content';
import { chosenTools, forcesCall, perNames, subset } from '../offers';
import { casesOf, offering, type Probe, type ProbeInput, type OfferedCase, type Variant } from '../probe';
import { identifiersIn, substitutesAmong } from '../siblings';

const REASONS: NonNullable<Case['because']>[] = ['missing', 'invalid', 'irrelevant', 'answered'];

/** The cases that were written for the probe, by the reason why no call is right. */
export const writtenAbstentions: Probe = {
  variants({ tools, cases }) {
    const byReason = groupBy(casesOf('abstain', cases), (each) => each.because ?? null);
    return [...REASONS, null].flatMap((name): Variant[] => {
      const own = byReason.get(name);
      if (own) return [{ name, questions: offering(tools, own) }];
      return name === null ? [] : [{ name, notRun: 'no `abstain` case gives this reason', lacksCases: true }];
    });
  },
};

/** The baseline cases without any tool that could answer them. */
function removed({ tools, cases, agent, risks }: ProbeInput): Variant {
  const name = 'removed';
  // A case derived from a schema dictates its call.
  const own = casesOf('baseline', cases).filter((each) => each.expect.length > 0 && each.origin !== 'schema');
  if (own.length === 0) return { name, notRun: 'no baseline request needs a call', lacksCases: true };
  if (forcesCall(agent)) return { name, notRun: '`tool_choice` forces a call' };

  const substitutes = substitutesAmong(tools, risks);
  const instructed = [...identifiersIn(guidanceOf(agent))];
  const removal = perNames((right) => {
    const gone = new Set(right.flatMap(substitutes));
    const isBarred =
      chosenTools(agent).some((tool) => gone.has(tool)) || instructed.some((tool) => right.includes(tool));
    return { gone, left: isBarred ? [] : subset(tools, (tool) => !gone.has(tool.name)) };
  });
  const questions = own.flatMap((each): OfferedCase[] => {
    const { gone, left } = removal(toolsOf(each));
    const named = messagesOf(each).flatMap(({ content }) => [...identifiersIn(textOf(content))]);
    if (left.length === 0 || [...calledBefore(each), ...named].some((tool) => gone.has(tool))) return [];
    // The user's answers were written for the right call, and would agree to anything in its place.
    const { also, because, answers, confirm, ...request } = each;
    return [{ testCase: { ...request, expect: [] }, tools: left }];
  });
  return questions.length > 0
    ? { name, questions }
    : { name, notRun: 'in each case, no unrelated tool would be left, or the prompt names the removed one' };
}

export default { variants: (input) => [...writtenAbstentions.variants(input), removed(input)] } satisfies Probe;
