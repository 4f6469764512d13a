import type { VNode } from 'preact';
import { plural } from '../../../../server/src/base/text';
import { percent, percentRange, toolsOffered } from '../../../../server/src/eval/results/view/wording';
import { CallsLink } from '../../parts/calls-link';
import { RateChart } from '../../parts/rate-chart';
import { Rows } from './lists';
import type { SectionProps } from './props';

export function ScaleCurve(props: SectionProps): VNode {
  const { section, report } = props;
  const { scale, header } = report;
  const curve = scale.flatMap(({ variant, rate, interval, n }, index) => {
    const filter = section.rows?.[index]?.filter;
    return rate === null || !interval || !filter
      ? []
      : { variant, rate, interval, n, filter, x: (index + 0.5) / scale.length };
  });
  if (curve.length === 0) return <Rows {...props} />;
  const all = header.toolset.tools.length;
  return (
    <>
      <RateChart
        isJoined
        axis="Tools offered"
        points={curve}
        ticks={curve.map(({ x, variant }) => ({ x, label: variant === 'all' ? `all ${all}` : variant }))}
      >
        {(point, style) => (
          <CallsLink
            from="curve"
            class="chart-point"
            style={style}
            filter={point.filter}
            label={`${percent(point.rate)} with ${toolsOffered(point.variant)} (${plural(point.n, 'case')}, ${percentRange(point.interval)})`}
          >
            <span class="chart-value">{percent(point.rate)}</span>
          </CallsLink>
        )}
      </RateChart>
      <details>
        <summary class="muted">Against the cases as written</summary>
        <Rows {...props} />
      </details>
    </>
  );
}
