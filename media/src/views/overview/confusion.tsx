import type { VNode } from 'preact';
import { figure, plural } from '../../../../server/src/base/text';
import type { ConfusionCell } from '../../../../server/src/eval/results/confusion';
import { filterOfCell } from '../../../../server/src/eval/results/filter';
import type { Summary } from '../../../../server/src/eval/results/summary';
import { CallsLink, type Go } from '../../parts/calls-link';
import { PanelSection } from '../../parts/section';
import { ShortList } from '../../parts/short-list';

/** As many as fit a narrow panel. */
const MAX_COLUMNS = 6;
const MAX_ROWS = 8;

const nameOf = (tool: string | null): string => tool ?? 'no call';

/** The corner of the confusion matrix that holds the most mistakes, and the other mistakes as a list. */
export function Confusion({ summary, go }: { summary: Summary; go: Go }): VNode | null {
  const wrong = summary.confusion.filter(({ expected, called }) => expected !== called);
  const [largest] = wrong;
  if (!largest) return null;

  const [rows, columns] = [new Set<string | null>(), new Set<string | null>()];
  const others: ConfusionCell[] = [];
  for (const cell of wrong) {
    const fits =
      (rows.has(cell.expected) || rows.size < MAX_ROWS) && (columns.has(cell.called) || columns.size < MAX_COLUMNS);
    if (fits) {
      rows.add(cell.expected);
      columns.add(cell.called);
    } else others.push(cell);
  }
  const cellAt = (expected: string | null, called: string | null): ConfusionCell | undefined =>
    summary.confusion.find((cell) => cell.expected === expected && cell.called === called);

  return (
    <PanelSection
      title="Confused tools"
      about="Each row is what was expected, and each column what the model called instead."
    >
      <table class="heat">
        <thead>
          <tr>
            <th scope="col">Expected</th>
            {[...columns].map((called) => (
              <th scope="col" title={nameOf(called)}>
                <span class={called === null ? 'words' : 'name'}>{nameOf(called)}</span>
              </th>
            ))}
            <th scope="col">
              <span class="words">chosen rightly</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {[...rows].map((expected) => (
            <tr>
              <th scope="row" class={expected === null ? 'words' : 'name'} title={nameOf(expected)}>
                {nameOf(expected)}
              </th>
              {[...columns].map((called) => {
                const cell = called === expected ? undefined : cellAt(expected, called);
                return (
                  <td>
                    {cell && (
                      <CallsLink
                        go={go}
                        from="confusion"
                        class="heat-cell"
                        filter={filterOfCell(cell)}
                        style={{ '--heat': cell.count / largest.count }}
                        label={`${plural(cell.count, 'time')} ${nameOf(called)} instead of ${nameOf(expected)}`}
                      >
                        {cell.count}
                      </CallsLink>
                    )}
                  </td>
                );
              })}
              <td class="heat-right">{cellAt(expected, expected)?.count ?? 0}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {others.length > 0 && (
        <ShortList id="confusion" items={others} limit={2}>
          {(cell) => (
            <CallsLink go={go} from="confusion" filter={filterOfCell(cell)}>
              <span class="spread">
                <span>
                  <code>{nameOf(cell.called)}</code> instead of <code>{nameOf(cell.expected)}</code>
                </span>
                <b class="number">{figure(cell.count)}</b>
              </span>
            </CallsLink>
          )}
        </ShortList>
      )}
    </PanelSection>
  );
}
