import { serverCalls, type InstructionsReader } from '../code/servers';
import { JsEvaluator } from './evaluate';
import { argumentNodes, tokenOfNode } from './nodes';
import { jsText, propertyOf, type ObjectMember, type StaticJsValue } from './values';

/** The SDK takes them in its options, which a wrapper may take as `serverOptions`. */
function memberIn(options: StaticJsValue): ObjectMember | undefined {
  if (options.kind !== 'object') return undefined;
  const inner = propertyOf(options, 'serverOptions');
  return (inner.kind === 'object' ? inner : options).members.get('instructions');
}

export const readScriptInstructions: InstructionsReader = (source, context) => {
  const evaluator = new JsEvaluator(context);
  const script = evaluator.modules.open(source);
  return serverCalls(script.root, source.text).flatMap((call) => {
    evaluator.renewBudget();
    const scope = script.scopeAt(call);
    const [member] = argumentNodes(call).flatMap((node) => memberIn(evaluator.evaluate(node, scope)) ?? []);
    if (!member) return [];
    const value = member.value();
    if (value.kind === 'primitive' && typeof value.value !== 'string') return [];
    const at = member.key?.source.path === source.path ? member.key.node : call;
    return { text: member.maybe ? undefined : jsText(value), at: tokenOfNode(at, source) };
  });
};
