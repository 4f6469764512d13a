import type { JsonObject } from '../../../base/json';
import { code } from '../../../base/text';
import { freeId } from '../../drafting/draft';
import { Unfair } from '../../drafting/kind';
import type { ModelRequest, Progress } from '../../../models/model';
import type { Dispatcher } from '../../runner/dispatcher';
import type { ToolDefinition } from '../../../tools/definition';
import type { Behaviour, Scenario, ScenarioSet } from '../scenario';
import { askUntilAccepted, riskIn, type ScenarioJob } from './ask';
import { behaviourRequest, draftBehaviour } from './behaviour';
import { draftState, tablesRequest } from './state';
import { scenarioIn, taskRequest } from './task';
import { behaviourOf } from '../world';

/** Where there is a policy, one in this many of a tool's scenarios expects a refusal. */
const REFUSAL_EVERY = 3;
/** For the estimate, before a model has designed them. */
const TYPICAL_TABLES = 3;

export interface DraftedScenarios {
  state?: JsonObject;
  behaviour: Record<string, Behaviour>;
  scenarios: Scenario[];
  /** What could not be drafted, and why. */
  gaps: string[];
}

export const writingTools = (job: ScenarioJob): ToolDefinition[] =>
  job.tools.filter(({ name }) => riskIn(job, name) !== 'read');

/** A scenario is a tool's if its reference path calls it. One with no such path belongs to a tool by its id. */
export function scenariosOf(tool: string, scenarios: readonly Scenario[]): Scenario[] {
  return scenarios.filter(
    ({ id, expect }) =>
      expect?.actions?.some((action) => action.tool === tool) ?? id.replace(/-(task|refusal)-\d+$/, '') === tool,
  );
}

/** For each scenario that the tool lacks, whether it is to be a refusal. */
function lacking({ set, perTool }: ScenarioJob, tool: ToolDefinition): boolean[] {
  const own = scenariosOf(tool.name, set.scenarios);
  const count = Math.max(0, perTool - own.length);
  const due = set.policy.text ? Math.floor(perTool / REFUSAL_EVERY) : 0;
  const refusals = due - own.filter(({ expect }) => expect?.refusal).length;
  return Array.from({ length: count }, (_, index) => count - index <= refusals);
}

/** Behaviours that are written already say what the state is like, even if it starts out empty. */
const needsState = ({ state, behaviour }: ScenarioSet): boolean =>
  Object.keys(state).length + Object.keys(behaviour).length === 0;

/** Requests like those that drafting sends if none is refused, and the number of scenarios that they ask for. */
export function scenarioPlan(job: ScenarioJob): { requests: ModelRequest[]; scenarios: number } {
  const tasks = writingTools(job).flatMap((tool) =>
    lacking(job, tool).map((isRefusal) => taskRequest(job, { tool, isRefusal, others: [] })),
  );
  const requests = [
    ...(needsState(job.set) ? Array.from({ length: 1 + TYPICAL_TABLES }, () => tablesRequest(job)) : []),
    ...job.tools.filter((tool) => !behaviourOf(job.set, tool.name)).map((tool) => behaviourRequest(job, tool)),
    ...tasks,
  ];
  return { requests, scenarios: tasks.length };
}

/** Fills `result` step by step, so that what was drafted before a fault or a cancellation can still be kept. */
export async function draftScenarios(
  job: ScenarioJob,
  dispatcher: Dispatcher,
  result: DraftedScenarios,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  const soFar = (): ScenarioJob => ({
    ...job,
    set: { ...job.set, state: result.state ?? job.set.state, behaviour: { ...job.set.behaviour, ...result.behaviour } },
  });
  const forEach = <T>(items: readonly T[], message: string, work: (item: T) => Promise<void>): Promise<void> =>
    dispatcher.forEachCounted(items, { phase: 'draft', message }, onProgress, work);

  if (needsState(job.set)) {
    onProgress({ phase: 'draft', message: 'Drafting the state' });
    const state = await draftState(job, dispatcher);
    if (state instanceof Unfair) {
      result.gaps.push(`the state: ${state.message}`);
      return;
    }
    result.state = state;
  }

  const withState = soFar();
  const behaviours = new Map<ToolDefinition, Behaviour>();
  const undeclared = job.tools.filter((tool) => !behaviourOf(job.set, tool.name));
  await forEach(undeclared, 'Drafting behaviours', async (tool) => {
    const behaviour = await draftBehaviour(withState, tool, dispatcher);
    if (behaviour instanceof Unfair) result.gaps.push(`the behaviour of ${code(tool.name)}: ${behaviour.message}`);
    else behaviours.set(tool, behaviour);
    result.behaviour = Object.fromEntries(
      undeclared.flatMap((each) => {
        const found = behaviours.get(each);
        return found ? [[each.name, found]] : [];
      }),
    );
  });

  const ready = soFar();
  const ids = new Set(job.set.scenarios.map(({ id }) => id));
  const writers = writingTools(ready).filter((tool) => behaviourOf(ready.set, tool.name));
  const byTool = new Map(writers.map((tool): [ToolDefinition, Scenario[]] => [tool, []]));
  await forEach(writers, 'Drafting scenarios', async (tool) => {
    const own = byTool.get(tool) ?? [];
    // One at a time, so that each is asked to differ from those before it.
    for (const isRefusal of lacking(ready, tool)) {
      const wanted = { tool, isRefusal, others: [...scenariosOf(tool.name, job.set.scenarios), ...own] };
      // A case's id is the tool's name and a number, and a scenario may not share it.
      const id = freeId(`${tool.name}-${isRefusal ? 'refusal' : 'task'}`, ids);
      const scenario = await askUntilAccepted(taskRequest(ready, wanted), dispatcher, (written) =>
        scenarioIn(written, id, ready, wanted),
      );
      if (scenario instanceof Unfair) {
        result.gaps.push(`a scenario for ${code(tool.name)}: ${scenario.message}`);
        // The next request would be the same as the one that has just come to nothing.
        return;
      }
      own.push(scenario);
      result.scenarios = [...byTool.values()].flat();
    }
  });
}
