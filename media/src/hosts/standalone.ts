import type { ReportData } from '../../../server/src/eval/results/run-report';
import { modelLabel } from '../../../server/src/eval/results/view/wording';
import { figuresOf } from '../../../server/src/eval/results/history';
import type { PanelHost, Update } from '../messages';
import { summaryOf } from '../summary-of';

/** Serves the runs that a report file holds. A run's place among them stands for its file. */
export function standaloneHost({ runs, baseline }: ReportData): PanelHost {
  const all = baseline ? [...runs, baseline] : runs;
  const items = all
    .map((run, index) => ({ ...figuresOf(run, summaryOf(run)), file: String(index), model: modelLabel(run.header) }))
    .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  let listener: ((update: Update) => void) | undefined;
  const show = (file: string, against = baseline): void => {
    const run = all[Number(file)] ?? null;
    listener?.({
      type: 'set',
      state: { file, run, history: items, baseline: against && against !== run ? against : null },
    });
  };
  return {
    isStandalone: true,
    subscribe(added) {
      listener = added;
      show('0');
      return () => (listener = undefined);
    },
    send(action) {
      if (action.type === 'openRun' && action.file !== undefined) {
        show(action.file);
        listener?.({ type: 'navigate', route: { page: 'overview' } });
      } else if (action.type === 'compare') {
        show(action.after, all[Number(action.before)]);
        listener?.({ type: 'navigate', route: { page: 'compare' } });
      }
    },
    // A reload opens the first run again, where the saved place might mean something else.
    loadRoute: () => undefined,
    saveRoute: () => undefined,
  };
}
