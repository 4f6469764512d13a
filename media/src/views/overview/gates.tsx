import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { outcomeOf } from '../../../../server/src/eval/results/compare';
import { plainText, spansOf } from '../../../../server/src/eval/results/view/text';
import { percent } from '../../../../server/src/eval/results/view/wording';
import { CallsLink, Go } from '../../parts/calls-link';
import { Badge, ChangeSample, VerdictBadge } from '../../parts/figures';
import { PlotView } from './lists';
import type { SectionProps } from './props';
import { Paragraph } from './rich-text';

const TONES = new Map([
  ['green', { tone: 'passed', sign: '✓' }],
  ['red', { tone: 'failed', sign: '✕' }],
]);

export function GateCard({ section: { title, verdict, headline, lines }, report }: SectionProps): VNode {
  const firstTry = headline?.of === 'accuracy' ? (report.firstTry?.rate ?? null) : null;
  return (
    <section class="gate" aria-label={plainText(title)}>
      <div class="spread">
        {headline?.filter && (
          <CallsLink from="gate" class="quiet" filter={headline.filter}>
            <span class="figure">{headline.figure}</span> {headline.of}
          </CallsLink>
        )}
        {verdict === undefined ? (
          <Badge words="So far" />
        ) : (
          <Badge {...TONES.get(spansOf(verdict)[0]?.style ?? '')} words={`Gate ${plainText(verdict)}`} />
        )}
      </div>
      {firstTry !== null && (
        <p class="muted">
          <b>{percent(firstTry)}</b> at the first try
        </p>
      )}
      {headline?.plot && <PlotView plot={headline.plot} />}
      <Paragraph texts={lines} />
    </section>
  );
}

/** Its items are left to the page of the comparison. */
export function BaselineCard({ section, report: { baseline } }: SectionProps): VNode {
  const { title, label, verdict = '', headline, lines = [] } = section;
  const go = useContext(Go);
  const outcome = baseline && outcomeOf(baseline);
  return (
    <section class="gate" aria-label={label}>
      <div class="spread">
        <b>{headline?.figure}</b>
        {outcome && <VerdictBadge of={outcome} />}
      </div>
      <Paragraph texts={[...lines, [title, ': ', verdict, '.']]} />
      <div class="spread">
        <button id="comparison" class="link" onClick={() => go({ page: 'compare' })}>
          See the comparison
        </button>
        <span class="facts">
          {headline?.plot && 'change' in headline.plot && <ChangeSample of={headline.plot.change} />}
        </span>
      </div>
    </section>
  );
}
