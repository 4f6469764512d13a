import { memoize } from '../../base/collections';
import { entriesOf, isObject, member, type Json } from '../../base/json';
import { normalize } from '../../base/text';
import { withoutMcpOutput, withoutNative, type ToolDefinition } from '../../tools/definition';
import { digestOf } from '../../tools/mcp/listing';
import { definitionOf } from '../../tools/portable';
import { toolsIn, type Tool, type ToolFile, type ToolSpec } from '../../tools/toolset';
import type { Workspace } from '../workspace';
import type { Digest } from './digest';
import { measurementsOf, type Measured } from './measurements';
import { runSubjectOf } from './subject';

/** A toolset as it stands now, with what was measured of it. */
export interface MeasuredTools extends Measured {
  tools: ReadonlyMap<string, Tool>;
  /** Whether a tool is gone, or is no longer what that run sent. */
  hasChanged: (name: string, run: Digest) => boolean;
}

/** In the order of its keys, which a model sees too. */
const sentText = memoize((definition: ToolDefinition): string => JSON.stringify(withoutMcpOutput(definition)));
const whole = memoize(definitionOf);
const portable = memoize((spec: ToolSpec) => withoutNative(whole(spec)));

/** Whether `listed` says all that `written` does. A server adds what its code does not show, such as titles. */
function isWithin(written: Json, listed: Json | undefined): boolean {
  if (typeof written === 'string') return typeof listed === 'string' && normalize(written) === normalize(listed);
  if (Array.isArray(written))
    return Array.isArray(listed) && written.every((item) => listed.some((other) => isWithin(item, other)));
  if (!isObject(written)) return written === listed;
  return entriesOf(written).every(([key, value]) => isWithin(value, member(listed, key)));
}

/** Undefined until a run of these files has been read. It never waits for the disk. */
export function measuredTools(workspace: Workspace, files: readonly ToolFile[]): MeasuredTools | undefined {
  const subject = runSubjectOf(workspace, files);
  const measured = subject && measurementsOf(workspace).of(subject);
  if (!measured || (measured.runs.size === 0 && !measured.logs)) return undefined;
  const all = toolsIn(files);
  // Of two namesakes, a run takes the first.
  const tools = new Map(all.toReversed().map((tool) => [tool.spec.name, tool]));
  const isPartial = all.some(({ spec }) => spec.unknown);

  const hasChanged = (name: string, run: Digest): boolean => {
    const [tool, sent] = [tools.get(name), run.definitions.get(name)];
    if (!tool || !sent) return true;
    const written = (run.keepsNative ? whole : portable)(tool.spec);
    if (tool.code && run.inCode.has(name)) return run.inCode.get(name) !== digestOf(written);
    if (sentText(written) === sentText(sent)) return false;
    const cameFromServer = tool.code && !run.isPartial && (isPartial || subject.pairedName !== undefined);
    if (!cameFromServer) return true;
    const { description = '', parameters } = written;
    return !isWithin(parameters, sent.parameters) || (description !== '' && !isWithin(description, sent.description));
  };
  return { ...measured, tools, hasChanged };
}
