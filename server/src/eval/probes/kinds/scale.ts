import { seededRandom } from '../../../base/random';
import { calledBefore, stepToolsOf } from '../../cases/case';
import { chosenTools, perNames, subset } from '../offers';
import { offering, onBaseline, type Variant } from '../probe';

const SIZES = [1, 5, 20];

/** Cases that need the same tools get the same distractors, so that prompt caches hit. Each size adds to the last. */
export default onBaseline(({ tools, cases, agent, seed }) => {
  if (tools.length < 2) return [{ name: null, notRun: 'there is only one tool' }];
  const chosen = chosenTools(agent);
  const sized = (size: number): Variant => {
    const offerFor = perNames((needed) => {
      const others = tools.filter((tool) => !needed.includes(tool.name));
      const room = Math.max(0, size - (tools.length - others.length));
      const shuffled = seededRandom(seed, 'scale', ...needed).shuffle(others);
      const leftOut = new Set(shuffled.slice(room));
      return subset(tools, (tool) => !leftOut.has(tool));
    });
    const questions = cases.map((testCase) => {
      const needed = [
        ...testCase.expect.map((call) => call.tool),
        ...stepToolsOf(testCase),
        ...calledBefore(testCase),
        ...chosen,
      ];
      return { testCase, tools: offerFor(needed) };
    });
    return { name: String(size), questions };
  };
  return [
    ...SIZES.filter((size) => size < tools.length).map(sized),
    { name: 'all', questions: offering(tools, cases) },
  ];
});
