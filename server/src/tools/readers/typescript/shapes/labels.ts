import type { Node } from '@vscode/tree-sitter-wasm';
import type { JsEvaluator } from '../evaluate';
import { ancestorsOf, childNodes, CLASSES, descendantsOf, field, FUNCTIONS, jsCallee } from '../nodes';
import type { JsScope } from '../scope';

export const TOOL = /tool(?!tip|bar|chain|_?(?:call|use|result|choice))|function_?declaration|zod\w*Function/i;
/** Other things that have a name, a description and a schema. */
export const OTHER = /prompt|resource|flow|step|agent|command|route|format|call_?tool/i;

export const isMaker = (callee: string): boolean =>
  TOOL.test(callee) && !/^(?:call|use|run|execute|invoke|get|find)_?tool/i.test(callee);

/** A class's name, with what it extends, implements and is decorated with. */
export function headerOf(node: Node): string {
  return childNodes(node)
    .filter(({ type }) => type !== 'class_body')
    .map(({ text }) => text)
    .join(' ');
}

/** The names that a value is given by what holds it: keys, variables, types and callees, the nearest first. */
export function labelsOf(node: Node): string[] {
  const labels: string[] = [];
  for (const holder of ancestorsOf(node)) {
    const { type } = holder;
    const maker = field(holder, 'function')?.type === 'super' && ancestorsOf(holder).find((at) => CLASSES.has(at.type));
    if (maker) labels.push(headerOf(maker));
    else if (type === 'call_expression' || type === 'new_expression') labels.push(jsCallee(holder));
    else if (type === 'as_expression' || type === 'satisfies_expression')
      labels.push(...[childNodes(holder)[1]?.text ?? []].flat());
    else {
      const parts = ['key', 'name', 'left', 'type', 'return_type'].flatMap((name) => field(holder, name)?.text ?? []);
      if (parts.length > 0 && type !== 'binary_expression') labels.push(parts.join(' '));
    }
    if (labels.length >= 2) break;
  }
  return labels;
}

/** The calls and objects that a function itself evaluates, without those of the functions inside it. */
export function sitesIn(wrapper: Node): Node[] {
  const inner = descendantsOf(wrapper, [...FUNCTIONS]).filter(({ id }) => id !== wrapper.id);
  return descendantsOf(wrapper, ['call_expression', 'object']).filter(
    ({ isNamed, startIndex }) =>
      isNamed && !inner.some((at) => at.startIndex <= startIndex && startIndex < at.endIndex),
  );
}

/** Whether a call leads to a function of the project that makes or registers a tool. */
export function wrapsMaker(call: Node | undefined, scope: JsScope, evaluator: JsEvaluator): boolean {
  const callee = call && evaluator.calleeOf(call, scope);
  return callee?.kind === 'function' && sitesIn(callee.node).some((site) => isMaker(jsCallee(site)));
}
