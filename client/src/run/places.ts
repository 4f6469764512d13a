import { Uri, window, type Range } from 'vscode';
import type { CaseList, Selection } from '../../../server/src/protocol';
import { isServerDocument, rangeOf } from '../documents';
import type { Server } from '../server';
import { Refused, valueOrRefuse } from './refusal';

/** In the column that shows the document already, if one does. */
async function show(uri: Uri, selection: Range | undefined, focus: boolean): Promise<void> {
  const { viewColumn } =
    window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString()) ?? {};
  await window.showTextDocument(uri, { selection, viewColumn, preserveFocus: !focus });
}

/** Without `focus` the editor only follows the reader, and says nothing if it cannot. */
export async function revealTool(
  server: Server,
  selection: Selection,
  { tool, parameter, focus }: { tool: string; parameter?: string; focus: boolean },
): Promise<void> {
  const { uri } = selection;
  const location = await server.request('toolgauge/locate', { uri, server: selection.server, tool, parameter });
  if (location) await show(Uri.parse(location.uri), rangeOf(location), focus);
  else if (focus) {
    if (isServerDocument(uri))
      throw new Refused(
        `${tool} is not among the tools listed in this window. Choose List Tools in the Toolsets view.`,
      );
    // Refused if the whole toolset is gone.
    valueOrRefuse(await server.request('toolgauge/sources', selection));
    throw new Refused(`The toolset has no tool named ${tool} now.`);
  }
}

/** Opens the file that has this case or scenario. Without one: the case file, unless there are only scenarios. */
export async function revealCase(
  server: Server,
  selection: Selection,
  id?: string,
  focus = true,
  at: 'start' | 'end' = 'start',
): Promise<void> {
  const holds = ({ cases }: CaseList): boolean => cases.some((each) => id === undefined || each.id === id);
  const own = valueOrRefuse(await server.request('toolgauge/cases', selection));
  const other = holds(own) ? own : valueOrRefuse(await server.request('toolgauge/scenarios', selection));
  const { uri, cases } = holds(other) ? other : own;
  const range = cases.find((each) => each.id === id)?.range;
  if (id !== undefined && !range) throw new Refused(`The toolset has no case or scenario ${id} now.`);
  // The end of a long line would scroll the case out of sight.
  const cursor = range && (at === 'start' ? range.start : { line: range.end.line, character: 0 });
  await show(Uri.parse(uri), cursor && rangeOf({ uri, range: { start: cursor, end: cursor } }), focus);
}
