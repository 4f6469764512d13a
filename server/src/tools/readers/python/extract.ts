import type { Node } from '@vscode/tree-sitter-wasm';
import { unnamedTool, type ExtractedTool, type Extractor, type Token } from '../code/extraction';
import { PythonEvaluator } from './evaluate';
import { Finder } from './finder';
import { PythonModules } from './modules';
import { descendantsOf, enclosing, parameterNodes, tokenOfNode } from './nodes';
import { keptAttribute, pythonText, written } from './values';

const MAY_MAKE_TOOLS = ['decorated_definition', 'class_definition', 'call', 'dictionary'];

const placeOf = ({ source, offset }: Token): string => `${offset} ${source.path}`;

/** A call in a project's own decorator, whose tools are found where it is applied. */
function isInDecorator(node: Node): boolean {
  const outer = node.type === 'call' && enclosing(node, 'function_definition');
  if (!outer) return false;
  const [decorated, ...others] = parameterNodes(outer).filter(({ name }) => name.text !== 'self');
  const calls = descendantsOf(outer, ['argument_list']);
  const isHandedOn = calls.some((call) => call.namedChildren[0]?.text === decorated?.name.text);
  return decorated !== undefined && others.length === 0 && isHandedOn && /\breturn\b/.test(outer.text);
}

export const extractPythonTools: Extractor = (source, context) => {
  const modules = new PythonModules(context);
  const module = modules.of(source);
  const finder = new Finder(new PythonEvaluator(modules), module, context);
  const tools = new Map<string, ExtractedTool>();
  for (const node of module.bodies.flatMap((root) => descendantsOf(root, MAY_MAKE_TOOLS))) {
    for (const { envelope, fields, body } of finder.toolsAt(node)) {
      const name = pythonText(keptAttribute(fields, 'name'));
      if ((body && body.source !== source) || (name === undefined && isInDecorator(node))) continue;
      // A declaration that an envelope wraps is found twice: on its own, and in the envelope.
      const whole = tokenOfNode(node, source);
      const key = `${name ?? ''} ${placeOf(body ?? whole)}`;
      const isWrapper = body !== undefined && body.offset !== whole.offset;
      if (isWrapper || !tools.has(key))
        tools.set(key, name === undefined ? unnamedTool(whole) : { envelope, whole, ...written(fields) });
    }
  }
  return [...tools.values()].sort((a, b) => a.whole.offset - b.whole.offset);
};
