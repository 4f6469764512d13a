import { displayPath } from '../base/files';
import { fromPointer, isObject, toPointer, valueAt, type Path } from '../base/json';
import type { SourceFile, Span } from '../base/syntax/source';
import { findSpan, type Part } from '../base/syntax/tree';
import type { Token } from './readers/code/extraction';
import { declarationOf } from '../base/schema/schema';
import type { CodeOrigins, Tool, ToolPath, ToolSpec } from './toolset';

export interface Place {
  source: SourceFile;
  span: Span;
  /** A JSON Pointer into the file. A node that is missing is named by its parent. */
  pointer: string;
}

/** From a tool's entry to a place in it, in the keys of its envelope. */
export function entryPath({ envelope, schemaPath }: ToolSpec, path: ToolPath): Path {
  const [field, ...rest] = path;
  if (field === undefined) return [];
  const head = field === 'parameters' ? schemaPath : [field === 'description' ? envelope.descriptionKey : field];
  return [...envelope.body, ...head, ...rest];
}

/** The token to mark for a place in a tool. As in JSON, an object or a missing value is marked at the nearest name. */
function tokenFor({ origins, whole, handler }: CodeOrigins, spec: ToolSpec, path: ToolPath, part: Part): Token {
  if (path[0] === 'handler') return handler?.places[Number(path[1])] ?? whole;
  const isBlock = path[0] === 'parameters' && isObject(valueAt(spec.parameters, path.slice(1)));
  for (let length = path.length; length > 0; length--) {
    const origin = origins.get(toPointer(path.slice(0, length)));
    if (!origin) continue;
    if (origin.key && (part === 'key' || isBlock || length < path.length)) return origin.key;
    // The schema as a whole is too much to mark.
    if (length > 1 || path[0] !== 'parameters') return origin.value;
  }
  return origins.get('/name')?.value ?? { ...whole, length: 1 };
}

/** What a search found of a tool, if that takes in the description or the parameter that a path leads to. */
function foundAt({ found, spec }: Tool, path: ToolPath): CodeOrigins | undefined {
  const isDescription = path[0] === 'description' && Boolean(spec.description);
  const parameter = path[0] === 'parameters' ? path.slice(0, -1).lastIndexOf('properties') : -1;
  const needed = isDescription ? ['description'] : parameter < 0 ? ['name'] : path.slice(0, parameter + 2);
  return found?.origins.has(toPointer(needed)) ? found : undefined;
}

/** The one way from a tool and a path to a range, for findings and measured failures alike. */
export function locate(tool: Tool, path: ToolPath, part: Part = 'value'): Place {
  const steps = entryPath(tool.spec, path);
  const origins = tool.code ?? foundAt(tool, path);
  if (origins) {
    const token = tokenFor(origins, tool.spec, path, part);
    return { source: token.source, span: token, pointer: toPointer([...tool.path, ...steps]) };
  }
  const { span, depth } = findSpan(tool.node, steps, part);
  const isWholeTool = depth <= tool.spec.envelope.body.length;
  return {
    source: tool.list.source,
    span: isWholeTool ? findSpan(tool.node, entryPath(tool.spec, ['name']), 'value').span : span,
    pointer: toPointer([...tool.path, ...steps.slice(0, depth)]),
  };
}

/** `tools.json:12`, which a terminal makes a link. */
export function placeName({ source, span }: Pick<Place, 'source' | 'span'>): string {
  return `${displayPath(source.path)}:${source.rangeOf(span).start.line + 1}`;
}

/** The list that a tool stands in. Code has no such thing, so there it is the tool's name. */
export function locateList(tool: Tool): Place {
  const { source, root, path } = tool.list;
  return (tool.code ?? tool.found)
    ? { ...locate(tool, ['name']), pointer: '' }
    : { source, span: findSpan(root, path, 'key').span, pointer: toPointer(path) };
}

/** Where the argument at a JSON Pointer is declared; failing that, its nearest declared parent, or the tool. */
export function locateParameter(tool: Tool, parameter = ''): Place {
  const path = declarationOf(tool.spec.parameters, fromPointer(parameter));
  return locate(tool, path.length > 0 ? ['parameters', ...path] : [], 'key');
}
