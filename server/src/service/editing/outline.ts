import { SymbolKind, type DocumentSymbol } from 'vscode-languageserver-types';
import { truncate } from '../../base/text';
import { isCode, type Span } from '../../base/syntax/source';
import { DEFINITION_KEYWORDS, walkSchema, type SchemaNode } from '../../base/schema/schema';
import type { Tool } from '../../tools/toolset';
import { pathOf, type Workspace } from '../workspace';
import { covers } from './nodes';
import { memberIn, schemaOf } from './reference';
import { typeText } from './signature';

const MAX_DETAIL = 80;

/** Code has its own language's outline. */
export async function outlineOf(workspace: Workspace, uri: string): Promise<DocumentSymbol[]> {
  return isCode(workspace.read(pathOf(uri)).language) ? [] : (await workspace.toolFile(uri)).tools.map(toolSymbol);
}

function toolSymbol(tool: Tool): DocumentSymbol {
  const { source } = tool.list;
  const isOwn = (span: Span): boolean => covers(tool.node, span.offset);
  const symbol = (name: string, detail: string, kind: SymbolKind, whole: Span, token: Span): DocumentSymbol => ({
    // An editor refuses a symbol with a blank name.
    name: name.trim() || '(no name)',
    detail: truncate(detail.replace(/\s+/g, ' '), MAX_DETAIL),
    kind,
    range: source.rangeOf(whole),
    selectionRange: source.rangeOf(token),
    children: [],
  });
  const name = memberIn(tool, ['name'])?.value;
  const top = symbol(
    tool.spec.name,
    tool.spec.description ?? '',
    SymbolKind.Function,
    tool.node,
    name && isOwn(name) ? name : tool.node,
  );

  const nearest = new Map<SchemaNode | undefined, DocumentSymbol>();
  for (const node of walkSchema(schemaOf(tool))) {
    const outer = nearest.get(node.parent) ?? top;
    nearest.set(node, outer);
    const isDefinition = DEFINITION_KEYWORDS.includes(node.keyword ?? '');
    const { key, value } =
      ((isDefinition || node.name !== undefined) && memberIn(tool, ['parameters', ...node.path])) || {};
    // What an alias brings in is listed where it is written.
    if (!key || !value || !isOwn(key)) continue;
    const whole = { offset: key.offset, length: Math.max(key.length, value.offset + value.length - key.offset) };
    const kind = isDefinition ? SymbolKind.Struct : SymbolKind.Property;
    const own = symbol(key.value as string, typeText(node.schema), kind, whole, key);
    outer.children?.push(own);
    nearest.set(node, own);
  }
  return top;
}
