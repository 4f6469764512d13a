import { InputError } from '../base/errors';
import type { Requests } from '../protocol';
import { convertToolset, type Converted } from '../toolset/convert';
import { toolsetOf } from '../toolset/load';
import { groupAround, importersOf } from './pairing';
import type { Workspace } from './workspace';

export function convert(workspace: Workspace, { uri, as }: Requests['toolgauge/convert']['params']): Converted {
  const own = workspace.toolFile(uri);
  const [problem] = own.problems;
  if (problem) throw own.source.errorAt(problem, problem.message);
  const file = own.tools.length > 0 ? own : importersOf(workspace, own)[0];
  if (!file) throw new InputError('No tool definitions were found in this document.');
  const { files, name } = groupAround(workspace, file);
  // A file that is too broken to show any tool must not be passed over.
  return convertToolset({ ...toolsetOf(files, name), files }, as);
}
