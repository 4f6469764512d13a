import type { Node } from '@vscode/tree-sitter-wasm';
import type { Origin } from '../code/extraction';
import { lookup } from './bindings';
import { descendsFrom, type Lineage } from './classes';
import { annotationAdder, importEdits, slotIn } from './edits';
import type { PythonEvaluator } from './evaluate';
import { childNodes, field, stringIn, tokenOfNode, type ParameterNode } from './nodes';
import type { PythonScope } from './scope';
import { cleandoc } from '../../../base/python/strings';
import {
  keptAttribute,
  primitiveOf,
  scalar,
  shortName,
  pythonText,
  type DictValue,
  type StaticPythonValue,
} from './values';

/** A parameter of a function or a field of a model. */
export interface PythonMember extends ParameterNode {
  scope: PythonScope;
  optional?: boolean;
  /** From a docstring. */
  description?: StaticPythonValue;
}

/** The fields of a model, dataclass or TypedDict, with those that it inherits. */
export function fieldsOf(evaluator: PythonEvaluator, lineage: Lineage, config: DictValue): PythonMember[] {
  const isTypedDict = descendsFrom(lineage, 'TypedDict');
  const members = new Map<string, PythonMember>();
  for (const each of lineage.classes) {
    const scope = evaluator.scopeOf(each);
    const { keywords } = evaluator.argumentsOf(field(each.node, 'superclasses'), each.scope);
    const optional = isTypedDict && primitiveOf(keptAttribute(keywords, 'total')) === false;
    for (const { node, name } of [...scope.bindings.values()].flat()) {
      const type = node.type === 'assignment' ? field(node, 'type') : undefined;
      const isPrivate = name.text === 'model_config' || (name.text.startsWith('_') && !isTypedDict);
      if (!type || isPrivate || /^["']?(?:\w+\.)?ClassVar\b/.test(type.text)) continue;
      const description = primitiveOf(keptAttribute(config, 'use_attribute_docstrings'))
        ? docstringBelow(evaluator, node, scope)
        : undefined;
      members.set(name.text, { node, name, type, default: field(node, 'right'), scope, optional, description });
    }
  }
  return [...members.values()];
}

function docstringBelow(
  evaluator: PythonEvaluator,
  assignment: Node,
  scope: PythonScope,
): StaticPythonValue | undefined {
  const literal = stringIn(assignment.parent?.nextNamedSibling ?? undefined);
  const words = literal && evaluator.evaluate(literal, scope);
  const text = pythonText(words);
  return text === undefined ? words : scalar(cleandoc(text), words?.origin);
}

/** Whether a value is spelled within a member, rather than in a constant that other code may use. */
export function isWrittenIn({ node, scope }: PythonMember, value: StaticPythonValue): boolean {
  const token = value.origin?.value;
  return token?.source === scope.source && token.offset >= node.startIndex && token.offset < node.endIndex;
}

/** The node that holds the arguments of a hint that is `Annotated[…]` as a whole. */
function annotatedBrackets(type: Node): Node | undefined {
  const [outer] = childNodes(type);
  const [head, brackets] = childNodes(outer);
  if (!/^(?:\w+\.)?Annotated$/.test(head?.text ?? '')) return undefined;
  return outer?.type === 'generic_type' ? brackets : outer?.type === 'subscript' ? outer : undefined;
}

/** How to give a member a description: in its own `Field`, or else in `Annotated`. */
export function pythonDescriber(
  evaluator: PythonEvaluator,
  member: PythonMember,
  notes: StaticPythonValue[],
): Origin['add'] {
  const { node, type, scope } = member;
  const { source } = scope;
  const own = notes.findLast(
    (note) => isWrittenIn(member, note) && note.kind === 'call' && shortName(note.callee) === 'Field',
  );
  if (own?.kind === 'call')
    return own.keywords.entries.has('description') ? undefined : own.origin?.add?.bind(own.origin);
  if (!type || /^(?:["']|(?:\w+\.)?(?:Not)?Required\b)/.test(type.text)) return undefined;
  const brackets = annotatedBrackets(type);
  const lines: string[] = [];
  for (const [module, name] of [
    ['typing', 'Annotated'],
    ['pydantic', 'Field'],
  ] as const) {
    if (name === 'Annotated' && brackets) continue;
    const found = lookup(evaluator, name, scope, node.startIndex);
    if (!found) lines.push(`from ${module} import ${name}`);
    else if (found.kind !== 'external' || !found.name.startsWith(module) || shortName(found) !== name) return undefined;
  }
  const imports = importEdits(lines, scope.module.bodies.at(-1), source, node.startIndex);
  return imports && annotationAdder(tokenOfNode(type, source), brackets && slotIn(brackets, source), imports);
}
