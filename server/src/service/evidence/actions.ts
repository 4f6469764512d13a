import type { CodeAction, Range } from 'vscode-languageserver-types';
import { groupBy } from '../../base/collections';
import { isOnDisk } from '../../base/files';
import { isOfServer } from '../../eval/results/live/evidence';
import { isFromLogs } from '../../eval/results/logged';
import { isRemark } from '../../eval/results/remarks';
import { locateParameter, type Place } from '../../tools/locate';
import { pathOf } from '../workspace';
import { marksOf, needsWholeRun, shownMarks } from './marks';
import type { MeasuredTools } from './measured-tools';
import { improveAction, rerunAction, scoreLogsAction, showCallsAction } from './show';

/** What can be done about the marks, and about the tools whose names are, at the cursor. */
export function evidenceActions(
  measured: MeasuredTools,
  uri: string,
  isAtCursor: (range: Range) => boolean,
): CodeAction[] {
  const path = pathOf(uri);
  const isHere = ({ source, span }: Place): boolean => source.path === path && isAtCursor(source.rangeOf(span));
  const shown = shownMarks(marksOf(measured)).filter(({ place }) => isHere(place));
  // Improve learns from failed cases, and logs have none.
  const marks = shown.filter(({ evidence }) => !isRemark(evidence) && !isOfServer(evidence) && !isFromLogs(evidence));

  const stale = shown.filter((mark) => mark.stale && !isFromLogs(mark.evidence));
  const staleLogs = shown.filter((mark) => mark.stale && isFromLogs(mark.evidence));
  // A confusion is measured on the cases of the tool that was expected.
  const reruns = groupBy(stale, ({ evidence }) => (needsWholeRun(evidence) ? undefined : evidence.tool));

  const improvements = [...measured.tools].flatMap(([name, tool]) => {
    const own = marks.filter((mark) => mark.tool === tool && !mark.stale);
    if (own.length === 0 && !isHere(locateParameter(tool))) return [];
    // Improve cannot change a name.
    if (own.length > 0 && own.every(({ evidence }) => evidence.kind === 'unknown-tool')) return [];
    const run = own[0]?.run ?? measured.runs.get(name);
    if (!run || measured.hasChanged(name, run)) return [];
    const failed = marks.filter((mark) => mark.tool === tool).flatMap(({ evidence }) => evidence.cases);
    const hasFailures =
      failed.length > 0
        ? failed.some((id) => !measured.changed.get(run)?.has(id))
        : (run.rates.get(name)?.failed ?? 0) > 0;
    return hasFailures ? improveAction(name, run, own) : [];
  });
  return [
    ...shown.filter(({ evidence }) => evidence.count > 0).map(showCallsAction),
    ...[...reruns].map(([tool, own]) => rerunAction({ uri, tool }, own)),
    ...(staleLogs.length > 0 ? [scoreLogsAction({ uri }, staleLogs)] : []),
    // What a server listed cannot be edited.
    ...(isOnDisk(path) ? improvements : []),
  ];
}
