import type { VNode } from 'preact';
import { plural } from '../../../../server/src/base/text';
import { isSameJson } from '../../../../server/src/base/json';
import type { ConfusionCell } from '../../../../server/src/eval/results/confusion';
import { filterOfCell } from '../../../../server/src/eval/results/filter';
import { NO_CALL_WORDS } from '../../../../server/src/eval/results/view/wording';
import type { Row } from '../../../../server/src/eval/results/view/section';
import { CallsLink } from '../../parts/calls-link';
import { Rows } from './lists';
import type { SectionProps } from './props';

/** As many as fit a narrow panel. */
const MAX_COLUMNS = 6;
const MAX_ROWS = 8;

const nameOf = (tool: string | null): string => tool ?? NO_CALL_WORDS;

/** The corner of the confusion matrix that holds the most mistakes, and the other mistakes as a list. */
export function ConfusionMap(props: SectionProps): VNode | null {
  const { section, report } = props;
  const wrong = report.confusion.filter(({ expected, called }) => expected !== called);
  const [largest] = wrong;
  if (!largest) return null;

  const [rows, columns] = [new Set<string | null>(), new Set<string | null>()];
  const others: Row[] = [];
  for (const cell of wrong) {
    const fits =
      (rows.has(cell.expected) || rows.size < MAX_ROWS) && (columns.has(cell.called) || columns.size < MAX_COLUMNS);
    if (fits) {
      rows.add(cell.expected);
      columns.add(cell.called);
    } else others.push(...(section.rows?.filter(({ filter }) => isSameJson(filter, filterOfCell(cell))) ?? []));
  }
  const cellAt = (expected: string | null, called: string | null): ConfusionCell | undefined =>
    report.confusion.find((cell) => cell.expected === expected && cell.called === called);

  return (
    <>
      <p class="muted about">Each row is what was expected, and each column what the model called instead.</p>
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
      <Rows {...props} section={{ ...section, rows: others }} />
    </>
  );
}
