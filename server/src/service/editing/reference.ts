import { fromPointer, startsWith, type JsonObject, type Path } from '../../base/json';
import { parseSource } from '../../base/syntax/parse';
import { isCode, type SourceFile } from '../../base/syntax/source';
import type { Member, SyntaxNode } from '../../base/syntax/tree';
import { entryPath } from '../../tools/locate';
import { jsonSchemaOf } from '../../tools/portable';
import { declarationOf, declares, facetsOf, resolveRef, walkSchema, type SchemaNode } from '../../base/schema/schema';
import type { Tool, ToolPath } from '../../tools/toolset';
import { companionAt, importersOf } from '../pairing';
import { pathOf, type Workspace } from '../workspace';
import { inFirstItem } from '../../eval/cases/free';
import { callsIn, isPointer, parameterTokens, type Facets } from './calls';
import { covers, itemsAt, memberAtPath, tokenAt } from './nodes';

/** A token that names a tool or a part of its schema. */
export interface Reference {
  source: SourceFile;
  token: SyntaxNode;
  tool: Tool;
  /** A parameter, or what a `$ref` leads to. Absent for the tool itself. */
  target?: SchemaNode;
  /** The token is a pointer to the target, and not its name. */
  isRef?: boolean;
}

export function schemaOf(tool: Tool): JsonObject {
  return jsonSchemaOf(tool.spec) ?? {};
}

export function memberIn(tool: Tool, path: ToolPath): Member | undefined {
  return memberAtPath(tool.node, entryPath(tool.spec, path));
}

export function schemaNodeAt(schema: JsonObject, path: Path): SchemaNode | undefined {
  return walkSchema(schema).find((node) => node.path.length === path.length && startsWith(node.path, path));
}

/** The schemas that speak of the same object as `node`, from the outermost that it is a branch or condition of. */
export function facetsAround(schema: JsonObject, node: SchemaNode): Facets {
  const isBranch = /^(?:anyOf|oneOf|allOf|if|then|else|not|dependentSchemas|dependencies)$/.test(node.keyword ?? '');
  return [...facetsOf(schema, node), ...(isBranch && node.parent ? facetsAround(schema, node.parent) : [])];
}

function declaration(schema: JsonObject, facets: Facets, name: string): SchemaNode | undefined {
  const owner = facets.find((facet) => declares(facet.schema, name));
  return owner && schemaNodeAt(schema, [...owner.path, 'properties', name]);
}

export async function referenceAt(workspace: Workspace, uri: string, offset: number): Promise<Reference | undefined> {
  const companion = await companionAt(workspace, pathOf(uri));
  if (companion) return inCalls(workspace.read(pathOf(uri)), companion.toolset?.tools ?? [], offset);
  const file = await workspace.toolFile(uri);
  if (isCode(file.source.language))
    return inCode(
      [file, ...(await importersOf(workspace, file))].flatMap((each) => each.tools),
      file.source.path,
      offset,
    );
  // Only an alias can lead from a tool to text outside it.
  for (const tool of file.tools.filter(({ node, list }) => list.source.language === 'yaml' || covers(node, offset))) {
    const reference = inTool(tool, offset);
    if (reference) return reference;
  }
  return undefined;
}

function inCode(tools: readonly Tool[], path: string, offset: number): Reference | undefined {
  for (const tool of tools) {
    for (const [pointer, { key, value }] of tool.code?.origins ?? []) {
      const found = pointer === '/name' ? value : key;
      if (found?.source.path !== path || !covers(found, offset)) continue;
      const reference = {
        source: found.source,
        token: { type: 'string' as const, offset: found.offset, length: found.length },
        tool,
      };
      if (pointer === '/name') return { ...reference, token: { ...reference.token, value: tool.spec.name } };
      const target = pointer.startsWith('/parameters/')
        ? schemaNodeAt(schemaOf(tool), fromPointer(pointer).slice(1))
        : undefined;
      if (target?.name !== undefined) return { ...reference, target };
    }
  }
  return undefined;
}

function inTool(tool: Tool, offset: number): Reference | undefined {
  const found = tokenAt(tool.node, offset);
  if (typeof found?.node.value !== 'string') return undefined;
  const [text, reference] = [found.node.value, { source: tool.list.source, token: found.node, tool }];
  if (found.node === memberIn(tool, ['name'])?.value) return reference;

  const prefix = entryPath(tool.spec, ['parameters']);
  if (!startsWith(found.path, prefix)) return undefined;
  const [schema, path] = [schemaOf(tool), found.path.slice(prefix.length)];
  if (found.part === 'key') {
    const target = schemaNodeAt(schema, path);
    return target?.name === undefined ? undefined : { ...reference, target };
  }
  if (path.at(-1) === '$ref') {
    const way = resolveRef(schema, text);
    const target = way && schemaNodeAt(schema, way);
    return target && { ...reference, target, isRef: true };
  }
  const owner = path.at(-2) === 'required' ? schemaNodeAt(schema, path.slice(0, -2)) : undefined;
  const target = owner && declaration(schema, facetsAround(schema, owner), text);
  return target && { ...reference, target };
}

function inCalls(source: SourceFile, tools: readonly Tool[], offset: number): Reference | undefined {
  const call = callsIn(parseSource(source).root).find(({ name, args, free, pointer }) =>
    [name, args, free, pointer].some((node) => node && covers(node, offset)),
  );
  const tool = tools.find(({ spec }) => spec.name === call?.name?.value);
  if (!call?.name || !tool) return undefined;
  if (covers(call.name, offset)) return { source, token: call.name, tool };
  const schema = schemaOf(tool);
  const pointer = [call.pointer, ...itemsAt(call.free)].filter(isPointer).find((node) => covers(node, offset));
  if (pointer) {
    const path = declarationOf(schema, inFirstItem(fromPointer(pointer.value)));
    const target = path.length > 0 ? schemaNodeAt(schema, path) : undefined;
    return target && { source, token: pointer, tool, target, isRef: true };
  }
  const found = parameterTokens(schema, call).find(({ key }) => covers(key, offset));
  const target = found && declaration(schema, found.owner, found.key.value as string);
  return target && { source, token: found.key, tool, target };
}
