import type { Node } from '@vscode/tree-sitter-wasm';
import type { JsEvaluator } from './evaluate';
import { ancestorsOf, jsCallee, field, FUNCTIONS, parentOf } from './nodes';
import { enterJsScope, opensScope, type JsScope, type Script } from './scope';
import { primitive, type StaticJsValue } from './values';

const MAX_VARIANTS = 500;

interface CallContext {
  scope: JsScope;
  /** The call of the function that holds the node. */
  call?: Node;
}

/** The ways in which the file reaches a node: each turn of the loops, and each call of the functions, around it. */
export function variantsAt(
  node: Node,
  script: Script,
  callsOf: (name: string) => Node[],
  evaluator: JsEvaluator,
): CallContext[] {
  const turns = (list: Node | undefined, scope: JsScope): StaticJsValue[][] => {
    const value = evaluator.evaluate(list, scope);
    return value.kind === 'array' ? value.items.map((item, index) => [item, primitive(index)]) : [];
  };
  const entries = (opener: Node, scope: JsScope): { given?: StaticJsValue[]; call?: Node }[] => {
    if (field(opener, 'operator')?.type === 'of')
      return turns(field(opener, 'right'), scope).map((given) => ({ given }));
    if (!FUNCTIONS.has(opener.type)) return [];
    const holder = parentOf(opener);
    const outer = holder?.type === 'arguments' ? parentOf(holder) : undefined;
    if (outer && /^(?:map|flatMap|forEach)$/.test(jsCallee(outer))) {
      return turns(field(field(outer, 'function'), 'object'), scope).map((given) => ({ given }));
    }
    const name = field(opener, 'name') ?? (holder?.type === 'variable_declarator' ? field(holder, 'name') : undefined);
    return callsOf(name?.text ?? '').map((call) => ({
      call,
      given: evaluator.argumentsOf(call, script.scopeAt(call)),
    }));
  };

  let variants: CallContext[] = [{ scope: script.top }];
  for (const opener of ancestorsOf(node).filter(opensScope).reverse()) {
    variants = variants
      .flatMap(({ scope, call }) => {
        const found = entries(opener, scope);
        return (found.length > 0 ? found : [{}]).map((entry) => ({
          scope: enterJsScope(opener, scope, entry.given),
          call: entry.call ?? call,
        }));
      })
      .slice(0, MAX_VARIANTS);
  }
  return variants.filter(({ scope }) => isInformed(scope));
}

const isInformed = (scope: JsScope | undefined): boolean =>
  scope !== undefined && (scope.given !== undefined || isInformed(scope.parent));
