import type { CodeAction, Range } from 'vscode-languageserver';
import { isOnDisk } from '../../base/files';
import { locateParameter, type Place } from '../../toolset/locate';
import { pathOf } from '../workspace';
import { marksOf, shownMarks } from './marks';
import type { MeasuredTools } from './measured-tools';
import { improveAction, rerunAction, showCallsAction } from './show';

/** What can be done about the marks, and about the tools whose names are, at the cursor. */
export function evidenceActions(
  measured: MeasuredTools,
  uri: string,
  isAtCursor: (range: Range) => boolean,
): CodeAction[] {
  const path = pathOf(uri);
  const isHere = ({ source, span }: Place): boolean => source.path === path && isAtCursor(source.rangeOf(span));
  const marks = shownMarks(marksOf(measured)).filter(({ place }) => isHere(place));

  const nextSteps = [...measured.tools].flatMap(([name, tool]) => {
    const own = marks.filter((mark) => mark.tool === tool);
    if (own.length === 0 && !isHere(locateParameter(tool))) return [];
    const stale = own.filter(({ isStale }) => isStale);
    // A confusion is measured on the cases of the tool that was expected.
    const reruns = [...new Set(stale.map(({ evidence }) => evidence.tool))].map((each) =>
      rerunAction({ uri, tool: each }, stale),
    );
    const run = own.find(({ isStale }) => !isStale)?.run ?? measured.runs.get(name);
    const hasFailures = own.length > stale.length || (run?.rates.get(name)?.failed ?? 0) > 0;
    // What a server listed cannot be edited.
    const canImprove = run && hasFailures && !measured.hasChanged(name, run) && isOnDisk(path);
    return [...reruns, ...(canImprove ? [improveAction(name, run, own)] : [])];
  });
  const overall = marks.filter(({ tool, isStale }) => !tool && isStale);
  return [...marks.map(showCallsAction), ...nextSteps, ...(overall.length > 0 ? [rerunAction({ uri }, overall)] : [])];
}
