import type { JsonObject } from '../../base/json';
import { scenarioFileSchema } from '../../eval/scenarios/format';
import { membersOf } from '../../base/syntax/tree';
import type { Tool } from '../../tools/toolset';
import { nodeAt } from '../editing/nodes';
import { schemasAt, suggestFromFormat, suggestFromSchema } from './from-format';
import { parametersOfTool } from './in-expressions';
import type { Slot } from './slot';
import { keysOf, labelOf, type Suggestion } from './suggestion';

const ACTION = /^scenarios\/\d+\/(?:expect\/actions|user\/script\/\d+\/do)\/\d+(?=\/)/;
const RULE_TOOL = /^policy\/rules\/\d+\/tool(?:\/\d+)?$/;

export function suggestInScenarios(slot: Slot, tools: readonly Tool[]): Suggestion[] {
  const { root, keyIn, valueAt } = slot;
  const place = keyIn ?? valueAt ?? [];
  const agents = tools.map(({ spec }) => ({ value: spec.name, detail: spec.description }));
  const users = membersOf(nodeAt(root, 'behaviour'))
    .filter(({ value }) => nodeAt(value, 'by')?.value === 'user')
    .map(({ name }) => ({ value: name }));
  const schemaOf = (tool: unknown): JsonObject => parametersOfTool(String(tool), tools, root);

  if (keyIn?.join('/') === 'behaviour')
    return agents.map(({ value, detail }) => ({ key: value, detail, opens: 'object' }));
  if (valueAt && RULE_TOOL.test(valueAt.join('/'))) return agents;
  if (valueAt?.[0] === 'behaviour' && valueAt[2] === 'key' && valueAt.length === 4)
    return keysOf(schemasAt(schemaOf(valueAt[1]), [])).map((key) => ({ value: labelOf(key), detail: key.detail }));

  const action = place.slice(0, ACTION.exec(place.join('/'))?.[0].split('/').length ?? 0);
  const part = action.length > 0 ? place[action.length] : undefined;
  if (part === 'tool') return action.includes('do') ? users : [...agents, ...users];
  if (part !== 'args') return suggestFromFormat(slot, scenarioFileSchema);
  return suggestFromSchema(slot, schemaOf(nodeAt(root, ...action, 'tool')?.value), place.slice(action.length + 1));
}
