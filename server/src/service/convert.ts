import { InputError } from '../base/errors';
import { code } from '../base/text';
import type { Requests } from '../protocol';
import { convertToolset, type Converted } from '../tools/convert/convert';
import { configuredPaths, isFolder } from '../tools/search/discover';
import { toolsetOf } from '../tools/search/group';
import { definitionOf } from '../tools/portable';
import { referenceFault } from '../base/schema/reference-fault';
import { groupAround, importersOf } from './pairing';
import type { Workspace } from './workspace';

export async function convertDocument(
  workspace: Workspace,
  { uri, as }: Requests['toolgauge/convert']['params'],
): Promise<Converted> {
  const own = await workspace.toolFile(uri);
  const [problem] = own.problems;
  if (problem) throw own.source.errorAt(problem, problem.message);
  const file = own.tools.length > 0 ? own : (await importersOf(workspace, own))[0];
  if (!file) throw new InputError('No tool definitions were found in this document.');
  const { files, name } = await groupAround(workspace, file);
  // A file that is too broken to show any tool must not be passed over.
  const toolset = { ...toolsetOf(files, name), files };
  // The group has only the files with function tools.
  const given = name === undefined ? [] : configuredPaths(workspace.projectOf(file.source.path), name);
  toolset.otherFiles = given
    .filter((path) => !isFolder(path) && !files.some(({ source }) => source.path === path))
    .map((path) => workspace.read(path));
  const converted = convertToolset(toolset, as);
  const faults = toolset.tools.flatMap(({ spec }) => {
    const fault = referenceFault(definitionOf(spec).parameters);
    return fault ? `No value can be checked against the schema of ${code(spec.name)}: ${fault.reason}.` : [];
  });
  return { ...converted, notes: [...converted.notes, ...faults] };
}
