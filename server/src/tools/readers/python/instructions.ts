import { serverCalls, type InstructionsReader } from '../code/servers';
import { PythonEvaluator } from './evaluate';
import { PythonModules } from './modules';
import { isSameServer, mountsAround } from './mounts';
import { field, lastName, pythonCallee, tokenOfNode } from './nodes';
import { primitiveOf, pythonText } from './values';

export const readPythonInstructions: InstructionsReader = (source, context) => {
  const modules = new PythonModules(context);
  const [evaluator, module] = [new PythonEvaluator(modules), modules.of(source)];
  return module.bodies
    .flatMap((root) => serverCalls(root, source.text))
    .flatMap((call) => {
      evaluator.renew();
      const [scope = module] = evaluator.scopesAt(call, module);
      const { keywords, positional } = evaluator.argumentsOf(field(call, 'arguments'), scope);
      const named = keywords.entries.get('instructions');
      const value = named?.value ?? (lastName(pythonCallee(call)) === 'FastMCP' ? positional.items[1] : undefined);
      if (!value || primitiveOf(value) === null) return [];
      // A client is told only those of the outermost server.
      const server = evaluator.evaluate(call, scope);
      if (mountsAround(evaluator, module, context).some(({ child }) => isSameServer(child, server))) return [];
      return { text: pythonText(value), at: named?.key?.source === source ? named.key : tokenOfNode(call, source) };
    });
};
