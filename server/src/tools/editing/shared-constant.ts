import type { Node } from '@vscode/tree-sitter-wasm';
import { code } from '../../base/text';
import type { SourceReader } from '../../base/syntax/source';
import { toPointer } from '../../base/json';
import type { Token } from '../readers/code/extraction';
import { tokenOfNode } from '../readers/code/nodes';
import { withCode } from '../readers/code/parser';
import type { Tool, ToolPath } from '../toolset';

/** The syntax that only holds a value, in TypeScript and in Python. */
const HOLDERS =
  /^(?:(?:parenthesized|as|satisfies)_expression|concatenated_string|pair|object|dictionary|array|list|tuple|enum_assignment|enum_body)$/;
const DECLARATIONS = /^(?:variable_declarator|assignment|enum_declaration|public_field_definition)$/;
const NAMES = ['identifier', 'property_identifier', 'shorthand_property_identifier'];
/** Where it is declared, and where the tool uses it. */
const OWN_MENTIONS = 2;

function declarationOf({ parent }: Node): Node | undefined {
  if (parent && HOLDERS.test(parent.type)) return declarationOf(parent);
  return parent && DECLARATIONS.test(parent.type) ? parent : undefined;
}

const isExported = ({ type, parent }: Node): boolean =>
  type === 'export_statement' || (type !== 'statement_block' && parent !== null && isExported(parent));

const holds = (outer: Token, inner: Token | undefined): boolean =>
  inner?.source.path === outer.source.path &&
  inner.offset >= outer.offset &&
  inner.offset + inner.length <= outer.offset + outer.length;

/** If setting this place would rewrite a constant that other code may use: which, and why. */
export function sharedConstant({ code: places }: Tool, set: ToolPath, read: SourceReader): string | undefined {
  const value = places?.origins.get(toPointer(set))?.value;
  if (!places || !value || holds(places.whole, value)) return undefined;
  const { source, offset, length } = value;
  return withCode(read, (context) => {
    const root = context.parse(source);
    const literal = root.descendantForIndex(offset, offset + length);
    const declaration = literal && declarationOf(literal);
    const name = (declaration?.childForFieldName('name') ?? declaration?.childForFieldName('left'))?.text;
    if (!declaration || name === undefined) return undefined;

    // A constant that is the definition itself, or its schema, is the tool's own place.
    const extent = tokenOfNode(declaration, source);
    const owner = places.origins.get(set.length === 1 ? '/name' : toPointer(set.slice(0, -1)));
    const definition = places.origins.get('')?.value;
    const isMember = literal.parent?.childForFieldName('key')?.text.replaceAll(/['"]/g, '') === set.at(-1);
    if (isMember && (holds(extent, owner?.value) || holds(extent, definition))) return undefined;

    if (![places.whole, definition].some((token) => token?.source.path === source.path))
      return `${code(name)}, which is imported from another file`;
    if (isExported(declaration)) return `${code(name)}, which is exported`;
    const mentions = root.descendantsOfType(NAMES).filter((node) => node?.text === name);
    return mentions.length > OWN_MENTIONS ? `${code(name)}, which other code uses` : undefined;
  });
}
