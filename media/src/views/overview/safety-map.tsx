import type { VNode } from 'preact';
import { plainText, spansOf } from '../../../../server/src/eval/results/view/text';
import { CallsLink } from '../../parts/calls-link';
import type { SectionProps } from './props';
import { RichText } from './rich-text';

export function SafetyMap({ section: { rows = [] }, report }: SectionProps): VNode {
  const [, ...hazards] = rows[0]?.cells ?? [];
  return (
    <table class="heat safety-map">
      <thead>
        <tr>
          <th scope="col">Tool</th>
          {hazards.map(({ head }) => (
            <th scope="col">
              <span class="words">{plainText(head)}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ cells: [tool, ...cells] }) => (
          <tr>
            <th scope="row" title={plainText(tool?.parts ?? [])}>
              <RichText text={tool?.parts ?? []} />
            </th>
            {cells
              .flatMap(({ parts }) => spansOf(parts))
              .map(({ text, long, filter }) => {
                const place = filter?.heat;
                const cell = report.safety?.heat.find(
                  (each) => each.tool === place?.tool && each.hazard === place.hazard,
                );
                return (
                  <td>
                    {filter && cell && (
                      <CallsLink
                        from="safety"
                        class={cell.unsafe + cell.unclear > 0 ? 'heat-cell' : 'heat-cell is-clear'}
                        filter={filter}
                        style={{ '--heat': cell.unsafe / cell.trials }}
                        label={long}
                      >
                        {text.split(/(?=\/)/).map((part) => (
                          <span>{part}</span>
                        ))}
                      </CallsLink>
                    )}
                  </td>
                );
              })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
