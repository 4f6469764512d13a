import type { VNode } from 'preact';
import type { SectionId } from '../../../../server/src/eval/results/view/section';
import { plainText } from '../../../../server/src/eval/results/view/text';
import { Legend } from '../../parts/kinds';
import { ConfusionMap } from './confusion';
import { BaselineCard, GateCard } from './gates';
import { Items, Rows } from './lists';
import type { SectionProps } from './props';
import { SafetyMap } from './safety-map';
import { ScaleCurve } from './scale-curve';
import { Paragraph, RichText } from './rich-text';

type Drawn = Partial<Record<SectionId, (props: SectionProps) => VNode | null>>;

/** In place of the rows. */
const CHARTS: Drawn = { confusion: ConfusionMap, safety: SafetyMap, scale: ScaleCurve, tools: ToolBars };

/** In place of a heading with everything below it. */
const FRAMES: Drawn = {
  gate: GateCard,
  regression: BaselineCard,
  errors: Notice,
  doubts: Notice,
  partial: FoldedNotice,
  forced: FoldedNotice,
  guessed: Folded,
  'not-run': Folded,
};

export function SectionView(props: SectionProps): VNode {
  const Frame = (props.section.id && FRAMES[props.section.id]) ?? Headed;
  return <Frame {...props} />;
}

export const regionName = ({ label, title }: SectionProps['section']): string => label ?? plainText(title);

function Headed(props: SectionProps): VNode {
  const { section } = props;
  const { id, title, verdict, about, lines, rows, items, notes } = section;
  const Chart = (id && CHARTS[id]) ?? Rows;
  return (
    <section aria-label={regionName(section)}>
      <h2>{plainText(verdict === undefined ? title : [title, ': ', verdict])}</h2>
      <div class="about">
        <Paragraph texts={about === undefined ? lines : [about, ...(lines ?? [])]} />
      </div>
      {rows && <Chart {...props} />}
      {items && <Items {...props} />}
      {notes?.map((note) => (
        <Paragraph texts={[note]} />
      ))}
    </section>
  );
}

function ToolBars(props: SectionProps): VNode {
  const tools = (props.section.rows ?? []).flatMap(({ plot }) => (plot && 'tool' in plot ? plot.tool : []));
  return (
    <>
      <Rows {...props} />
      <Legend tools={tools} />
    </>
  );
}

function Notice(props: SectionProps): VNode {
  const { section } = props;
  return (
    <section class="notice" aria-label={regionName(section)}>
      <b>
        <RichText text={section.title} />
      </b>
      {section.about && <p class="muted">{section.about}</p>}
      <Items {...props} />
    </section>
  );
}

function FoldedNotice(props: SectionProps): VNode {
  return <Folded {...props} class="notice" />;
}

function Folded({ class: kind = 'muted', ...props }: SectionProps & { class?: string }): VNode {
  const { section } = props;
  const { title, about, lines = [], items, notes = [] } = section;
  return (
    <section class={kind} aria-label={regionName(section)}>
      <details>
        <summary>{plainText(title)}</summary>
        {[...lines, ...notes].map((line) => (
          <p>
            <RichText text={line} />
          </p>
        ))}
        {items && <Items {...props} />}
      </details>
      {about && <p class="muted">{about}</p>}
    </section>
  );
}
