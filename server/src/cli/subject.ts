import { resolve } from 'node:path';
import { listOf } from '../base/text';
import { openSubject, type Subject } from '../eval/jobs/subject';
import { partialTools } from '../tools/toolset';
import { tell } from './output';
import { toolsetFrom, type Live, type SourceOptions } from './source';

export async function subjectOf(
  sources: readonly string[],
  options: SourceOptions & { cases?: string },
): Promise<{ subject: Subject; live?: Live }> {
  const { toolset, project, live } = await toolsetFrom(sources, options);
  const partial = partialTools(toolset);
  if (partial.length > 0) {
    tell(
      `The source gives only a partial definition of ${listOf(partial)}. For the exact ones, add --mcp with the server's command or URL.`,
    );
  }
  return { subject: openSubject(toolset, project, options.cases && resolve(options.cases)), live };
}
