import type { VNode } from 'preact';
import { plural } from '../../../server/src/base/text';
import { gainInPoints, percent, percentRange } from '../../../server/src/eval/results/view/wording';
import type { Change } from '../../../server/src/eval/results/statistics/change';
import type { Difference, Rate } from '../../../server/src/eval/results/statistics/statistics';
import { IntervalPlot } from './interval';

export function Badge({ tone = '', sign, words }: { tone?: string; sign?: string; words: string }): VNode {
  return (
    <span class={`badge ${tone}`}>
      {sign && <span aria-hidden="true">{sign} </span>}
      {words}
    </span>
  );
}

const VERDICTS = {
  better: { tone: 'passed', sign: '▲', words: 'Better' },
  worse: { tone: 'failed', sign: '▼', words: 'Worse' },
  inconclusive: { words: 'Inconclusive' },
};

export function VerdictBadge({ of }: { of: Change['outcome'] }): VNode {
  return <Badge {...VERDICTS[of]} />;
}

export function rateFigure({ rate }: Rate): string {
  return rate === null ? '–' : percent(rate);
}

export function RateSample({ of: { n, interval } }: { of: Rate }): VNode {
  return (
    <span class="sample" title="The cases judged, and the 95% interval of the pass rate">
      {plural(n, 'case')}
      {interval && ` · ${percentRange(interval)}`}
    </span>
  );
}

export function ChangeSample({ of }: { of: Difference }): VNode {
  return (
    <span class="sample" title="The cases judged both ways, and the 95% interval of the change">
      {plural(of.n, 'case')} · {gainInPoints(of).range}
    </span>
  );
}

export function ChangePlot({ of, label }: { of: Difference; label?: string }): VNode {
  return <IntervalPlot scale={[-1, 1]} value={of.mean} interval={of.interval} mark={0} label={label} />;
}
