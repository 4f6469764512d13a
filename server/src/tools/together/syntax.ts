import type { Node } from '@vscode/tree-sitter-wasm';
import { childNodes, field } from '../readers/code/nodes';
import type { Branch } from './wiring';

/** The node types of both grammars, which share no name with two meanings. */
const types = (words: string): Set<string> => new Set(words.split(' '));

export const FUNCTIONS = types(
  'function_definition lambda function_declaration function_expression arrow_function method_definition',
);
export const CLASSES = types('class_definition class class_declaration abstract_class_declaration');
export const CALLS = types('call call_expression new_expression');
export const LISTS = types('list tuple set array');
export const RECORDS = types('dictionary object');
export const SPREADS = types('list_splat dictionary_splat spread_element');
export const ASSIGNMENTS = types(
  'assignment augmented_assignment variable_declarator assignment_expression augmented_assignment_expression public_field_definition',
);
export const CHOICES = types('if_statement switch_statement match_statement try_statement');
export const LOOPS = types('for_statement for_in_statement');
export const IMPORTS = types('import_statement import_from_statement export_statement');
const WRAPPERS = types(
  'parenthesized_expression as_expression satisfies_expression non_null_expression await_expression await',
);
const MEMBERS = types('attribute member_expression');

export function bare(node: Node | undefined): Node | undefined {
  while (node && WRAPPERS.has(node.type)) node = childNodes(node)[0];
  return node;
}

export const calleeOf = (call: Node): Node | undefined => bare(field(call, 'function') ?? field(call, 'constructor'));

/** `a` of `a.b`. */
export const receiverOf = (node: Node | undefined): Node | undefined =>
  node && MEMBERS.has(node.type) ? bare(field(node, 'object')) : undefined;

/** `b` of `a.b`, or of `b`. */
export const lastNameOf = (node: Node | undefined): string =>
  (node?.type === 'identifier' ? node : (field(node, 'attribute') ?? field(node, 'property')))?.text ?? '';

/** The names of `a.b.c`. Undefined for any other expression. */
export function namesOf(written: Node | undefined): string[] | undefined {
  const node = bare(written);
  if (!node) return undefined;
  if (/identifier$|^this$/.test(node.type)) return [node.text];
  const base = namesOf(receiverOf(node));
  return base && [...base, lastNameOf(node)];
}

export const unquoted = (node: Node | undefined): string => node?.text.replace(/^["'`]|["'`]$/g, '') ?? '';

export interface Import {
  /** The name that it gets here; `*` for all of the module's. */
  local: string;
  module?: string;
  names: string[];
}

/** What an import or an export statement names. Without a module, it renames something of the file's own. */
export function importsOf(statement: Node): Import[] {
  const source = field(statement, 'source');
  const from = field(statement, 'module_name');
  const module = source ? unquoted(source) : from?.text;
  const parts = childNodes(statement).filter(({ id }) => id !== source?.id && id !== from?.id);
  if (parts.length === 0 && statement.type === 'export_statement') return [{ local: '*', module, names: [] }];
  const named = (part: Node, isClause = false): Import[] => {
    const name = (field(part, 'name') ?? part).text;
    const local = field(part, 'alias')?.text ?? name;
    switch (part.type) {
      case 'import_clause':
      case 'named_imports':
      case 'export_clause':
        return childNodes(part).flatMap((each) => named(each, true));
      case 'identifier':
        return isClause ? [{ local, module, names: ['default'] }] : [];
      case 'namespace_import':
      case 'namespace_export':
        return [{ local: childNodes(part)[0]?.text ?? '', module, names: [] }];
      case 'wildcard_import':
        return [{ local: '*', module, names: [] }];
      case 'import_specifier':
      case 'export_specifier':
        return module === undefined && local === name ? [] : [{ local, module, names: [name] }];
      case 'dotted_name':
      case 'aliased_import': {
        if (from) return [{ local, module, names: [name] }];
        const [head = ''] = local.split('.');
        return [{ local: head, module: local === name ? head : name, names: [] }];
      }
      default:
        return [];
    }
  };
  return parts.flatMap((part) => named(part));
}

/** Tests of one value, such as `kind == "a"` and `kind == "b"` or `on` and `not on`, are branches of one choice. */
function branchUnder(condition: Node | undefined, path: string): Branch {
  const text = bare(condition)?.text ?? '';
  const [, subject, value] = /^([\w.]+)\s*===?\s*([\w."'-]+)$/.exec(text) ?? [];
  const [, denied] = /^(?:!|not )([\w.]+)$/.exec(text) ?? [];
  return { choice: `${path}?${subject ?? denied ?? text}`, taken: value ?? String(denied === undefined) };
}

/** The parts of a statement of which only one runs. */
export function branchesOf(statement: Node, path: string): { node: Node; branches: Branch[] }[] {
  const isCases = statement.type === 'switch_statement' || statement.type === 'match_statement';
  const parts = isCases
    ? childNodes(field(statement, 'body'))
    : childNodes(statement).filter(
        ({ id, type }) =>
          id !== field(statement, 'condition')?.id &&
          type !== 'finally_clause' &&
          (type !== 'else_clause' || statement.type === 'if_statement'),
      );
  return parts.map((node, index) => ({
    node,
    branches: [
      { choice: `${path}@${statement.startIndex}`, taken: String(index) },
      ...(index === 0 && statement.type === 'if_statement' ? [branchUnder(field(statement, 'condition'), path)] : []),
    ],
  }));
}
