import { membersOf, type SyntaxNode } from '../../base/syntax/tree';
import type { CallSite } from './calls';
import { itemsAt, nodeAt } from './nodes';

/** JSONata in a scenario file. */
export interface Formula {
  node: SyntaxNode;
  /** The tools whose `args` it sees. Empty if it may see those of any. */
  tools: string[];
  /** It also sees the conversation so far. */
  isRule: boolean;
}

const EFFECT_KEYS = ['each', 'merge', 'append', 'remove', 'value'];

/** A rule names one tool, or a list of them. */
function toolsOfRule(rule: SyntaxNode): SyntaxNode[] {
  const tool = nodeAt(rule, 'tool');
  return tool?.type === 'string' ? [tool] : itemsAt(tool);
}

export function callsInScenarios(root: SyntaxNode | undefined): CallSite[] {
  return [
    ...membersOf(nodeAt(root, 'behaviour')).map(({ key }) => ({ name: key })),
    ...itemsAt(root, 'policy', 'rules')
      .flatMap(toolsOfRule)
      .map((name) => ({ name })),
    ...itemsAt(root, 'scenarios')
      .flatMap((scenario) => itemsAt(scenario, 'expect', 'actions'))
      .map((action) => ({ name: nodeAt(action, 'tool'), args: nodeAt(action, 'args') })),
  ];
}

export function formulasIn(root: SyntaxNode | undefined): Formula[] {
  const found = (nodes: (SyntaxNode | undefined)[], tools: string[], isRule: boolean): Formula[] =>
    nodes.flatMap((node) => (node && !node.children ? { node, tools, isRule } : []));
  return [
    ...membersOf(nodeAt(root, 'behaviour')).flatMap(({ name, value }) =>
      found(
        [
          ...membersOf(nodeAt(value, 'let')).map((each) => each.value),
          ...itemsAt(value, 'require').map((each) => nodeAt(each, 'that')),
          ...itemsAt(value, 'effects').flatMap((each) => EFFECT_KEYS.map((key) => nodeAt(each, key))),
          nodeAt(value, 'returns'),
        ],
        [String(name)],
        false,
      ),
    ),
    ...itemsAt(root, 'policy', 'rules').flatMap((rule) => {
      const tools = toolsOfRule(rule).flatMap(({ value }) => (typeof value === 'string' ? value : []));
      return found([nodeAt(rule, 'must')], tools, true);
    }),
    ...itemsAt(root, 'scenarios').flatMap((scenario) =>
      found(
        itemsAt(scenario, 'expect', 'milestones').map((each) => nodeAt(each, 'that')),
        [],
        true,
      ),
    ),
  ];
}
