import type { Node } from '@vscode/tree-sitter-wasm';
import { isTruthy } from './builtins';
import type { PythonEvaluator } from './evaluate';
import { childNodes, field, spansOffset } from './nodes';
import type { PythonScope } from './scope';

/** Whether the conditions around a statement of a function lead to it. Undefined if that cannot be told. */
export function isReached(evaluator: PythonEvaluator, statement: Node, scope: PythonScope): boolean | undefined {
  const truths: (boolean | undefined)[] = [];
  for (let outer = statement.parent; outer && outer.type !== 'function_definition'; outer = outer.parent) {
    // In a loop, a condition may differ from round to round.
    if (/^(?:for|while)_statement$/.test(outer.type)) return undefined;
    if (/^(?:try_statement|match_statement|ERROR)$/.test(outer.type)) truths.push(undefined);
    if (outer.type !== 'if_statement') continue;
    const clauses = [outer, ...childNodes(outer).filter(({ type }) => type.endsWith('_clause'))];
    const own = clauses.findLastIndex((clause) => spansOffset(clause, statement.startIndex));
    for (const [index, clause] of clauses.slice(0, own + 1).entries()) {
      const condition = field(clause, 'condition');
      const truth = condition ? isTruthy(evaluator.evaluate(condition, scope)) : true;
      truths.push(truth === undefined ? undefined : truth === (index === own));
    }
  }
  return truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
}
