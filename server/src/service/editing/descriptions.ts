import { fromPointer, valueAt } from '../../base/json';
import { walkSchema } from '../../base/schema/schema';
import type { Tool } from '../../tools/toolset';
import type { Name } from './mentions';
import { memberIn, schemaOf } from './reference';
import type { Respelling } from './respelling';

/** In a tool's descriptions. In code, only in those that are plain text. */
export function renameInDescriptions(respelling: Respelling, tool: Tool, name: Name): void {
  const { code, spec, list } = tool;
  const fields = { description: spec.description ?? null, parameters: spec.parameters ?? null };
  for (const [pointer, origin] of code?.origins ?? []) {
    const value = pointer.endsWith('/description') && origin.set ? valueAt(fields, fromPointer(pointer)) : undefined;
    const { source, offset, length } = origin.value;
    if (typeof value === 'string') respelling.prose(source, { type: 'string', offset, length, value }, name);
  }
  for (const path of [[], ...walkSchema(schemaOf(tool)).map((node) => ['parameters', ...node.path])])
    respelling.prose(list.source, memberIn(tool, [...path, 'description'])?.value, name);
}
