import type { Path } from '../base/json';
import { scenarioPlaces } from '../eval/scenarios/as-written';
import { scenarioFaults } from '../eval/scenarios/faults';
import { scenarioFileSchema, type ScenarioFileContent } from '../eval/scenarios/format';
import { rereadBareValues } from '../base/syntax/bare-values';
import type { SourceFile } from '../base/syntax/source';
import type { SyntaxNode, SyntaxProblem } from '../base/syntax/tree';
import { parseTyped, problemAt } from '../base/syntax/typed';
import type { ToolDefinition } from '../tools/definition';
import { definitionOf } from '../tools/portable';
import type { Toolset } from '../tools/toolset';
import { callsInScenarios } from './editing/scenario-nodes';
import { readAlone, stateOf } from './scenario-state';
import type { Workspace } from './workspace';

/** What is wrong with a scenario file, as far as it shows without evaluating an expression. */
export function scenarioProblems(workspace: Workspace, source: SourceFile, toolset?: Toolset): SyntaxProblem[] {
  const { root, value, problems } = parseTyped(source, scenarioFileSchema);
  if (!value) return problems;
  const { system, now, steps, behaviour, policy, scenarios } = value;
  const state = stateOf(workspace, source.path, root);
  const readings: [Path, object | string][] = [
    [['state'], state],
    [['system', 'file'], readAlone(workspace, source.path, { system })],
    [['policy', 'text'], readAlone(workspace, source.path, { policy: { text: policy?.text } })],
  ];
  const unread = readings.flatMap(([at, result]) => (typeof result === 'string' ? problemAt(root, at, result) : []));
  if (typeof state === 'string') return unread;

  // A tool that is half typed would make every use of it look stale.
  const isWhole = toolset?.files.every((file) => file.problems.length === 0);
  const tools = toolset && isWhole ? toolset.tools.map(({ spec }) => definitionOf(spec)) : assumedTools(root, value);
  const doubts = rereadBareValues({ source, root }, value, scenarioPlaces(value, state, tools));
  const rules = policy?.rules ?? [];
  const set = {
    agent: { now },
    state,
    steps,
    behaviour: behaviour ?? {},
    policy: { rules },
    scenarios: scenarios ?? [],
  };
  return [
    ...unread,
    ...doubts,
    ...scenarioFaults(set, tools).map(({ path, message, part, severity }) => ({
      ...problemAt(root, path, message, part),
      severity,
    })),
  ];
}

/** Every tool of the agent's that the file names, open to any argument. */
function assumedTools(root: SyntaxNode | undefined, { behaviour }: ScenarioFileContent): ToolDefinition[] {
  return callsInScenarios(root)
    .map(({ name }) => name?.value)
    .filter((name) => typeof name === 'string')
    .filter((name) => behaviour?.[name]?.by !== 'user')
    .map((name) => ({ name, description: '', parameters: { additionalProperties: true } }));
}
