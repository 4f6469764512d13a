import type { Node } from '@vscode/tree-sitter-wasm';
import { groupBy } from '../../../base/collections';
import { unnamedTool, type ExtractedTool, type Extractor } from '../code/extraction';
import { JsEvaluator } from './evaluate';
import { toExtractedTool } from './fields';
import { argumentNodes, jsCallee, CLASSES, descendantsOf, tokenOfNode } from './nodes';
import { readersAt, type ToolInCode } from './shapes';
import { propertyOf, jsText } from './values';
import { variantsAt } from './variants';

/** The tools that a TypeScript or JavaScript file defines, read without running it. */
export const extractScriptTools: Extractor = (source, context) => {
  const evaluator = new JsEvaluator(context);
  const script = evaluator.modules.open(source);
  const nodes = descendantsOf(script.root, ['object', 'call_expression', ...CLASSES]).filter(({ isNamed }) => isNamed);
  let calls: Map<string, Node[]> | undefined;
  const callsOf = (name: string): Node[] =>
    (calls ??= groupBy(
      nodes.filter(({ type }) => type === 'call_expression'),
      jsCallee,
    )).get(name) ?? [];

  const tools = nodes.flatMap((node) =>
    readersAt(node).flatMap((read) => {
      evaluator.renewBudget();
      const definition = read(script.scopeAt(node), evaluator);
      if (definition && isNamed(definition)) return [toExtractedTool(definition)];
      const leftOut = (found: ToolInCode | undefined, whole: Node): ExtractedTool[] =>
        buildsItsName(node) || (found && hasOwnText(found)) ? [unnamedTool(tokenOfNode(whole, source))] : [];
      const unresolved = leftOut(definition, definition?.whole.node ?? node);
      // Its name may be a parameter of a helper, or the item of a loop.
      const variants = variantsAt(node, script, callsOf, evaluator).flatMap(({ scope, call }) => {
        evaluator.renewBudget();
        const variant = read(scope, evaluator);
        if (!variant || !isNamed(variant)) return leftOut(variant, call ?? node);
        // A description added here would go to every variant.
        return [toExtractedTool({ ...variant, add: undefined, whole: call ? { node: call, source } : variant.whole })];
      });
      return variants.length > 0 ? variants : unresolved;
    }),
  );
  return distinct(tools);
};

const isNamed = ({ fields }: ToolInCode): boolean => Boolean(jsText(propertyOf(fields, 'name')));

/** Without it, the code only hands on a tool that is defined elsewhere. */
const hasOwnText = ({ fields }: ToolInCode): boolean => jsText(propertyOf(fields, 'description')) !== undefined;

/** Not `register(tool.name, …)`, which hands on a tool that is found where it is defined. */
function buildsItsName(node: Node): boolean {
  if (node.type !== 'call_expression' || !/^(?:registerTool|tool)$/.test(jsCallee(node))) return false;
  const [name, ...rest] = argumentNodes(node);
  return (
    rest.length >= 2 &&
    name !== undefined &&
    (/^(?:template_string|binary_expression)$/.test(name.type) || name.text.startsWith('process.env')) &&
    !/\.name\b/.test(name.text)
  );
}

/** One definition can be met twice, as where it is written and where it is registered. A true duplicate stays. */
function distinct(tools: ExtractedTool[]): ExtractedTool[] {
  const seen = new Set<string>();
  return tools.filter(({ fields, origins, whole }) => {
    const marks = ['/name', origins.has('/description') ? '/description' : '/parameters'].flatMap((pointer) => {
      const { source, offset } = origins.get(pointer)?.value ?? whole;
      return JSON.stringify([fields.name, pointer, source.path, offset]);
    });
    const isNew = !marks.some((mark) => seen.has(mark));
    for (const mark of marks) seen.add(mark);
    return isNew;
  });
}
