import { InputError } from '../base/errors';
import type { Requests } from '../protocol';
import { convertTools } from '../toolset/convert';
import type { Workspace } from './workspace';

export function convert(
  workspace: Workspace,
  { uri, as }: Requests['toolgauge/convert']['params'],
): ReturnType<typeof convertTools> {
  const { source, tools, problems } = workspace.toolFile(uri);
  if (problems[0]) throw source.errorAt(problems[0], problems[0].message);
  if (tools.length === 0) throw new InputError('No tool definitions were found in this document.');
  return convertTools(
    tools.map(({ spec }) => spec),
    as,
  );
}
