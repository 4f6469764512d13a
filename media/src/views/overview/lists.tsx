import type { VNode } from 'preact';
import type { Cell, Item, Plot, Row, Section, SectionId } from '../../../../server/src/eval/results/view/section';
import { joined, plainText, spansOf, type Text } from '../../../../server/src/eval/results/view/text';
import { percent } from '../../../../server/src/eval/results/view/wording';
import { host } from '../../host';
import { ActionButton } from '../../parts/action-button';
import { CallsLink } from '../../parts/calls-link';
import { ChangePlot } from '../../parts/figures';
import { IntervalPlot } from '../../parts/interval';
import { StackedBar } from '../../parts/kinds';
import { ShortList } from '../../parts/short-list';
import { NameLink } from './name-link';
import type { SectionProps } from './props';
import { Paragraph, RichText } from './rich-text';

/** How many are shown before "Show more", where a narrow page wants fewer than a printed one. */
const SHOWN: Partial<Record<SectionId, number>> = {
  'fix-first': 3,
  failures: 3,
  doubts: 3,
  disputed: 3,
  ambiguities: 3,
  server: 3,
  scenarios: 4,
  prompt: 4,
  confusion: 2,
};
const MAX_SHOWN = 10;

function listOf({ id, title, limit }: Section): { id: string; limit: number } {
  return { id: plainText(title), limit: (id && SHOWN[id]) ?? (limit ? Math.min(limit, MAX_SHOWN) : Infinity) };
}

export function Rows({ section }: SectionProps): VNode {
  const list = listOf(section);
  const kind = section.id === 'skills' ? 'tile' : 'row';
  return (
    <ShortList {...list} class={`${kind}s`} items={section.rows ?? []}>
      {(row) =>
        row.filter ? (
          <CallsLink from={`${list.id} ${plainText(partsAs('name', row))}`} class={kind} filter={row.filter}>
            <RowLines row={row} />
          </CallsLink>
        ) : (
          <div class={kind}>
            <RowLines row={row} />
          </div>
        )
      }
    </ShortList>
  );
}

function partsAs(role: Cell['role'], { cells }: Row): Text[] {
  return cells
    .flatMap((cell) => (cell.role === role ? cell.parts : []))
    .filter((part) => spansOf(part).some(({ text, long = text }) => long !== ''));
}

/** Without a plot to stand under, the sample stands before the figure. */
function RowLines({ row }: { row: Row }): VNode {
  const words = (role: Cell['role'], separator = ' '): VNode => (
    <RichText text={joined(partsAs(role, row), separator)} />
  );
  const facts = partsAs('fact', row);
  const heads = row.cells.flatMap(({ role, head }) => (role === 'sample' ? plainText(head) : [])).join(', ');
  return (
    <>
      <span class="spread">
        <span class="subject">{words('name')}</span>
        <span class="number">
          {!row.plot && <span class="muted">{words('sample', ' · ')} </span>}
          <b>{words('figure')}</b>
        </span>
      </span>
      {row.plot && <PlotView plot={row.plot} />}
      {(row.plot ?? facts.length > 0) && (
        <span class="facts">
          {facts.map((fact) => (
            <span>
              <RichText text={fact} />
            </span>
          ))}
          {row.plot && (
            <span class="sample" title={heads}>
              {words('sample', ' · ')}
            </span>
          )}
        </span>
      )}
    </>
  );
}

export function PlotView({ plot }: { plot: Plot }): VNode | null {
  if ('tool' in plot) return <StackedBar tool={plot.tool} />;
  if ('change' in plot) return <ChangePlot of={plot.change} />;
  const { rate, interval } = plot.rate;
  const { needed } = plot;
  if (rate === null || interval === null) return null;
  const label = needed === undefined ? undefined : `needs ${percent(needed)}`;
  return <IntervalPlot scale={[0, 1]} value={rate} interval={interval} mark={needed} label={label} />;
}

export function Items(props: SectionProps): VNode {
  const { section, report } = props;
  const list = listOf(section);
  const { id, items = [] } = section;
  const linksNames = !report.header.suite && (id === undefined || id === 'disputed' || id === 'ambiguities');
  return (
    <ShortList
      {...list}
      class={items.some(({ filter, cause }) => filter ?? cause) ? 'findings' : 'plain'}
      items={items}
    >
      {(item, index) => (
        <>
          <p>
            <RichText
              text={item.text}
              drawName={
                linksNames
                  ? (name) => <NameLink name={name} header={report.header} from={`${list.id} ${index} name`} />
                  : undefined
              }
            />
          </p>
          {item.details?.map((detail) => (
            <Paragraph texts={[detail]} />
          ))}
          <Actions {...props} item={item} from={`${list.id} ${index}`} />
        </>
      )}
    </ShortList>
  );
}

function Actions({ item, from }: SectionProps & { item: Item; from: string }): VNode | null {
  const cause = host.isStandalone ? undefined : item.cause;
  if (!item.filter && !cause) return null;
  return (
    <>
      {cause?.needsRename && <p class="muted">Go to its definition and press F2, which renames it in the cases too.</p>}
      <div class="links">
        {item.filter && (
          <CallsLink from={from} class="link" filter={item.filter}>
            Show the calls
          </CallsLink>
        )}
        {cause && (
          <ActionButton
            look="link"
            action={{ type: 'reveal', tool: cause.tool, parameter: cause.parameter, focus: true }}
            label="Go to definition"
          />
        )}
        {cause && !cause.needsRename && !cause.isUnmeasured && (
          <button
            class="link"
            aria-label={`Improve ${cause.tool}`}
            onClick={() => host.send({ type: 'improve', tool: cause.tool })}
          >
            Improve
          </button>
        )}
      </div>
    </>
  );
}
