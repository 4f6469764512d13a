import { withoutNative, type ToolDefinition } from '../../tools/definition';
import type { RunHeader } from './record';

/** Version 1 neither sent nor recorded native fields. */
export const keepsNative = ({ version, toolset }: RunHeader): boolean => version > 1 && !toolset.withoutNative;

/** As that run would have recorded it, so that a field which it knew nothing of is no edit. */
export function asRecordedBy(header: RunHeader, tool: ToolDefinition): ToolDefinition {
  return keepsNative(header) ? tool : withoutNative(tool);
}
