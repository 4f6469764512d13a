import type { VNode } from 'preact';
import { plural } from '../../../server/src/base/text';
import { gainInPoints, percent, percentRange } from '../../../server/src/eval/results/view/wording';
import type { Change } from '../../../server/src/eval/results/statistics/change';
import type { GateStatus } from '../../../server/src/eval/results/gates';
import type { Difference, Rate } from '../../../server/src/eval/results/statistics/statistics';
import { IntervalPlot } from './interval';

const VERDICTS: Record<GateStatus | Change['outcome'], { tone: string; sign?: string; words: string }> = {
  passed: { tone: 'passed', sign: '✓', words: 'Gate passed' },
  failed: { tone: 'failed', sign: '✕', words: 'Gate failed' },
  'not-run': { tone: '', words: 'Gate not run' },
  cached: { tone: '', words: 'Undecided, met by cached replies' },
  better: { tone: 'passed', sign: '▲', words: 'Better' },
  worse: { tone: 'failed', sign: '▼', words: 'Worse' },
  inconclusive: { tone: '', words: 'Inconclusive' },
};

export function VerdictBadge({ of, remark }: { of: keyof typeof VERDICTS; remark?: string }): VNode {
  const { tone, sign, words } = VERDICTS[of];
  return (
    <span class={`badge ${tone}`}>
      {sign && <span aria-hidden="true">{sign} </span>}
      {words}
      {remark && `, ${remark}`}
    </span>
  );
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

/** The content of a row that shows a pass rate. */
export function RateLines({ name, rate, remark }: { name: string; rate: Rate; remark?: string }): VNode {
  return (
    <>
      <span class="spread">
        <span>{name}</span>
        <b class="number">{rateFigure(rate)}</b>
      </span>
      {rate.rate !== null && rate.interval && (
        <IntervalPlot scale={[0, 1]} value={rate.rate} interval={rate.interval} />
      )}
      <span class="facts">
        {remark && <span>{remark}</span>}
        <RateSample of={rate} />
      </span>
    </>
  );
}

const OUTCOMES = { worse: '▼ A clear drop', better: '▲ A clear gain', inconclusive: 'No clear change' };

/** The content of a row that shows how a pass rate moved. */
export function ChangeLines({ name, change }: { name: string; change: Change | null }): VNode {
  return (
    <>
      <span class="spread">
        <span>{name}</span>
        <b class="number">{change ? gainInPoints(change).change : '–'}</b>
      </span>
      {change && <ChangePlot of={change} />}
      <span class="facts">
        <span>
          {change
            ? `${OUTCOMES[change.outcome]}: ${percent(change.before)} → ${percent(change.after)}`
            : 'Nothing paired'}
        </span>
        {change && <ChangeSample of={change} />}
      </span>
    </>
  );
}
