import type { VNode } from 'preact';
import { dollars, figure, plural } from '../../../../server/src/base/text';
import { duration, percent, percentRange, points } from '../../../../server/src/eval/results/view/wording';
import type { Rate } from '../../../../server/src/eval/results/statistics/statistics';
import type { Summary } from '../../../../server/src/eval/results/summary';
import { PanelSection } from '../../parts/section';

type Fact = [name: string, value: string | false | null | undefined, aside?: string];

function Facts({ title, about, facts }: { title: string; about?: string; facts: Fact[] }): VNode | null {
  const known = facts.filter(([, value]) => value);
  if (known.length === 0) return null;
  return (
    <PanelSection title={title} about={about}>
      <dl class="figures">
        {known.map(([name, value, aside]) => (
          <div key={name} class="spread">
            <dt>{name}</dt>
            <dd class="number">
              {aside && <span class="muted">{aside} </span>}
              <b>{value}</b>
            </dd>
          </div>
        ))}
      </dl>
    </PanelSection>
  );
}

function rateFact(name: string, { rate, n, interval }: Rate): Fact {
  return rate === null || interval === null
    ? [name, null]
    : [name, percent(rate), `${plural(n, 'case')} · ${percentRange(interval)}`];
}

export function Reliability({ summary: { withDetours, passAll, noise, projected } }: { summary: Summary }): VNode {
  const all = noise && passAll.at(-1);
  const facts: Fact[] = [
    ...(withDetours ? [rateFact('With recovered detours', withDetours)] : []),
    ...(all && all.k > 1 ? [rateFact(`All ${all.k} repeats pass`, all)] : []),
    ['Two repeats disagree', noise && percent(noise.flips)],
    ['A rerun moves accuracy by up to', noise && noise.range > 0 && points(noise.range)],
    ...projected.map((each) => rateFact(`A task of ${each.steps} steps`, each)),
  ];
  return (
    <Facts
      title="Reliability"
      about={projected.length > 0 ? 'Tasks are projected from the accuracy of one call.' : undefined}
      facts={facts}
    />
  );
}

export function UsageFacts({ summary: { usage } }: { summary: Summary }): VNode {
  const { input, output, cost, saved, cachedTrials, latencyMs } = usage;
  const facts: Fact[] = [
    ['Tokens in', input > 0 && figure(input)],
    ['Tokens out', output > 0 && figure(output)],
    ['Cost', cost !== undefined && dollars(cost), saved ? `${dollars(saved)} not paid again` : undefined],
    ['Median latency', latencyMs && duration(latencyMs.median)],
    ['95th percentile latency', latencyMs && duration(latencyMs.p95)],
    ['Trials from the cache', cachedTrials > 0 && figure(cachedTrials)],
  ];
  return <Facts title="Usage" facts={facts} />;
}
