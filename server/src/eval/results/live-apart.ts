import type { Run, RunHeader, TrialRecord } from './record';
import { routeOf } from './route';
import { isAsWritten } from './scores';
import { agentCalls, isConversation } from './verdicts';

export const liveDiffers = (before: RunHeader, after: RunHeader): boolean => before.live?.mode !== after.live?.mode;

/**
 * The cases and scenarios that a server may have decided, where only one of two runs could call it. Both runs are held
 * to one test, since leaving out only the live run's detours would favour that run.
 */
export function swayedByServer(before: Run, after: Run): string[] {
  if (!liveDiffers(before.header, after.header)) return [];
  const [earlier = [], later = []] = [before.header.live?.tools, after.header.live?.tools];
  const tools = new Set([...earlier, ...later].filter((tool) => earlier.includes(tool) !== later.includes(tool)));
  const ids = [before, after].flatMap(({ header, trials }) => {
    const cases = new Map(header.cases.map((each) => [each.id, each]));
    const isSwayed = (trial: TrialRecord): boolean => {
      if (isConversation(trial)) {
        const emulated = agentCalls(trial).filter((call) => call.emulated);
        return trial.probe === 'scenario' && [...emulated, ...(trial.served ?? [])].some(({ tool }) => tools.has(tool));
      }
      if (!isAsWritten(trial)) return false;
      return routeOf(trial, cases.get(trial.case)).some((step) => {
        if (step.type !== 'call' || !tools.has(step.tool)) return false;
        const couldPassByEffect =
          header.toolset.risks?.[step.tool] === 'read' && step.problems.some(({ kind }) => kind === 'wrong-value');
        return step.result !== undefined || trial.byEffect === true || couldPassByEffect;
      });
    };
    return trials.filter(isSwayed).map((trial) => trial.case);
  });
  return [...new Set(ids)];
}
