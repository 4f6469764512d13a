import type { ExtractedTool, Extractor, Token } from '../extraction';
import { Evaluator } from './evaluate';
import { Finder } from './finder';
import { Modules } from './modules';
import { descendantsOf, tokenOf } from './nodes';
import { memberOf, textOf, written } from './values';

const MAY_MAKE_TOOLS = ['decorated_definition', 'class_definition', 'call', 'dictionary'];

const placeOf = ({ source, offset }: Token): string => `${offset} ${source.path}`;

export const extractPythonTools: Extractor = (source, context) => {
  const modules = new Modules(context);
  const module = modules.of(source);
  const finder = new Finder(new Evaluator(modules), module, context);
  const tools = new Map<string, ExtractedTool>();
  for (const node of module.bodies.flatMap((root) => descendantsOf(root, MAY_MAKE_TOOLS))) {
    for (const { envelope, fields, body } of finder.toolsAt(node)) {
      const name = textOf(memberOf(fields, 'name'));
      if (name === undefined || (body && body.source !== source)) continue;
      // A declaration that an envelope wraps is found twice: on its own, and in the envelope.
      const whole = tokenOf(node, source);
      const key = `${name} ${placeOf(body ?? whole)}`;
      const isWrapper = body !== undefined && body.offset !== whole.offset;
      if (isWrapper || !tools.has(key)) tools.set(key, { envelope, whole, ...written(fields) });
    }
  }
  return [...tools.values()].sort((a, b) => a.whole.offset - b.whole.offset);
};
