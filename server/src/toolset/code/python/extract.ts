import type { Node } from '@vscode/tree-sitter-wasm';
import { unnamedTool, type ExtractedTool, type Extractor, type Token } from '../extraction';
import { Evaluator } from './evaluate';
import { Finder } from './finder';
import { Modules } from './modules';
import { descendantsOf, enclosing, parametersOf, tokenOf } from './nodes';
import { memberOf, textOf, written } from './values';

const MAY_MAKE_TOOLS = ['decorated_definition', 'class_definition', 'call', 'dictionary'];

const placeOf = ({ source, offset }: Token): string => `${offset} ${source.path}`;

/** A call in a project's own decorator, whose tools are found where it is applied. */
function isInDecorator(node: Node): boolean {
  const outer = node.type === 'call' && enclosing(node, 'function_definition');
  if (!outer) return false;
  const [decorated, ...others] = parametersOf(outer).filter(({ name }) => name.text !== 'self');
  const calls = descendantsOf(outer, ['argument_list']);
  const isHandedOn = calls.some((call) => call.namedChildren[0]?.text === decorated?.name.text);
  return decorated !== undefined && others.length === 0 && isHandedOn && /\breturn\b/.test(outer.text);
}

export const extractPythonTools: Extractor = (source, context) => {
  const modules = new Modules(context);
  const module = modules.of(source);
  const finder = new Finder(new Evaluator(modules), module, context);
  const tools = new Map<string, ExtractedTool>();
  for (const node of module.bodies.flatMap((root) => descendantsOf(root, MAY_MAKE_TOOLS))) {
    for (const { envelope, fields, body } of finder.toolsAt(node)) {
      const name = textOf(memberOf(fields, 'name'));
      if ((body && body.source !== source) || (name === undefined && isInDecorator(node))) continue;
      // A declaration that an envelope wraps is found twice: on its own, and in the envelope.
      const whole = tokenOf(node, source);
      const key = `${name ?? ''} ${placeOf(body ?? whole)}`;
      const isWrapper = body !== undefined && body.offset !== whole.offset;
      if (isWrapper || !tools.has(key))
        tools.set(key, name === undefined ? unnamedTool(whole) : { envelope, whole, ...written(fields) });
    }
  }
  return [...tools.values()].sort((a, b) => a.whole.offset - b.whole.offset);
};
