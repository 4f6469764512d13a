import type { Node } from '@vscode/tree-sitter-wasm';
import { groupBy } from '../../../base/collections';
import { givesNameTo, unnamedTool, type ExtractedTool, type Extractor } from '../code/extraction';
import { JsEvaluator } from './evaluate';
import { toExtractedTool } from './fields';
import { jsCallee, CLASSES, descendantsOf, parentOf, tokenOfNode } from './nodes';
import { called, nameOf, readersAt, type ToolInCode } from './shapes';
import { propertyOf, jsText, type Site } from './values';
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

  const found = nodes.flatMap((node) =>
    readersAt(node).flatMap((read): Found[] => {
      evaluator.renewBudget();
      const definition = read(script.scopeAt(node), evaluator);
      if (definition && nameOf(definition)) return [spelledOut(definition, evaluator)];
      const leftOut = (tool: ToolInCode | undefined, whole: Node): Found[] =>
        tool && !isHandedOn(tool) ? [{ tool: unnamedTool(tokenOfNode(whole, source)) }] : [];
      const unresolved = leftOut(definition, definition?.whole.node ?? node);
      // Its name may be a parameter of a helper, or the item of a loop.
      const variants = variantsAt(node, script, callsOf, evaluator).flatMap(({ scope, call }) => {
        evaluator.renewBudget();
        const variant = read(scope, evaluator);
        // One that waits for a key is the same for every call.
        const place = variant && propertyOf(variant.fields, 'name').site ? call : undefined;
        if (!variant || !nameOf(variant)) return leftOut(variant, place ?? node).map((each) => ({ ...each, call }));
        // A description added here would go to every variant.
        return [
          spelledOut({ ...variant, add: undefined, whole: call ? { node: call, source } : variant.whole }, evaluator),
        ];
      });
      return variants.length > 0 ? variants : unresolved;
    }),
  );
  const byName = groupBy(found, ({ tool }) => JSON.stringify(tool.fields.name ?? null));
  // As in `{ add: helper({ … }) }`, where the key gives the name that the helper lacks.
  const isInTool = (call: Node): boolean =>
    found.some(
      ({ definition }) => definition?.whole.node.type === 'pair' && definition.whole.node.id === parentOf(call)?.id,
    );
  const tools = found
    .filter(({ call }) => !call || !isInTool(call))
    .filter(
      ({ definition }) =>
        !definition?.isHalf ||
        !byName.get(JSON.stringify(nameOf(definition)))?.some((other) => completes(other.definition, definition)),
    )
    .map(({ tool }) => tool);
  return distinct(
    tools.filter(({ fields, whole }) => 'name' in fields || !tools.some((tool) => givesNameTo(tool, whole))),
  );
};

interface Found {
  tool: ExtractedTool;
  /** Absent for one without a name. */
  definition?: ToolInCode;
  /** For one without a name, the call of the helper that makes it. */
  call?: Node;
}

function spelledOut(definition: ToolInCode, evaluator: JsEvaluator): Found {
  const members = new Map(definition.fields.members);
  const description = members.get('description');
  if (description) members.set('description', called(description, evaluator));
  return { definition, tool: toExtractedTool({ ...definition, fields: { ...definition.fields, members } }) };
}

/** Whether a tool is made from an entry of a table, by spreading it or by reading from it. */
function completes(tool: ToolInCode | undefined, half: ToolInCode): boolean {
  const { node, source } = half.whole;
  const isInHalf = (site: Site | undefined): boolean =>
    site?.source.path === source.path && site.node.startIndex >= node.startIndex && site.node.endIndex <= node.endIndex;
  if (!tool || isInHalf(tool.whole)) return false;
  return tool.parts.some((part) => isInHalf(part.key) || isInHalf(part.value().owner?.site));
}

/** Whether it only passes on what it is given, as in `register(tool.name, …)`. That tool is found where it is defined. */
function isHandedOn({ fields, whole }: ToolInCode): boolean {
  const [name, description] = [propertyOf(fields, 'name'), propertyOf(fields, 'description')];
  if (jsText(description) !== undefined) return false;
  // Nothing registers a plain object, so it needs a schema of its own.
  const schema = propertyOf(fields, 'parameters');
  const hasSchema =
    schema.kind === 'schema' || (schema.kind === 'object' && propertyOf(schema, 'properties').kind === 'object');
  if (name.site && whole.node.type === 'object' && !hasSchema) return true;
  if (name.kind === 'library') return false;
  // A value's site is where it was last computed, so a plain variable there is a parameter or the like.
  const node = (name.site ?? description.site)?.node;
  return !node || node.type.includes('identifier') || /\.(?:name|toolName|description)\b/.test(node.text);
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
