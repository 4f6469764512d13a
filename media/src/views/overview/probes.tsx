import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { plural } from '../../../../server/src/base/text';
import {
  explainComparison,
  gainInPoints,
  percent,
  percentRange,
  points,
} from '../../../../server/src/eval/results/view/wording';
import type { RunHeader } from '../../../../server/src/eval/results/record';
import type { TrialFilter } from '../../../../server/src/eval/results/filter';
import { formatByTool } from '../../../../server/src/eval/results/format-by-tool';
import type { Summary } from '../../../../server/src/eval/results/summary';
import type { VariantResult } from '../../../../server/src/eval/results/variants';
import { CallsLink, statusFor, type Go } from '../../parts/calls-link';
import { ChangeLines, ChangePlot, ChangeSample, RateLines } from '../../parts/figures';
import { RateChart } from '../../parts/rate-chart';
import { PanelSection } from '../../parts/section';
import { ShortList } from '../../parts/short-list';

interface Props {
  summary: Summary;
  go: Go;
}

function filterOf(probe: string, { variant, rate }: { variant: string | null; rate: number | null }): TrialFilter {
  return { probe, variant: variant ?? undefined, fromSchema: false, status: statusFor(rate) };
}

function ChangeRow({
  probe,
  result,
  name,
  go,
}: {
  probe: string;
  result: VariantResult;
  name?: string;
  go: Go;
}): VNode {
  return (
    <CallsLink go={go} from="probe" filter={filterOf(probe, result)}>
      <ChangeLines name={name ?? result.variant} change={result.change} />
    </CallsLink>
  );
}

export function FormatChanges({ summary, header, go }: Props & { header: RunHeader }): VNode | null {
  const { format, sensitivity, noise, trials } = summary;
  const moved = useMemo(
    () => formatByTool(header, trials).filter(({ mean }) => Math.round(mean * 100) !== 0),
    [header, trials],
  );
  if (format.length === 0) return null;
  return (
    <PanelSection
      title="Format changes"
      about="The change in pass rate when the definitions look different but mean the same."
    >
      <ul class="rows">
        {format.map((result) => (
          <li key={result.variant}>
            <ChangeRow probe="format" result={result} go={go} />
          </li>
        ))}
      </ul>
      {sensitivity && (
        <p class="muted">
          {sensitivity.outcome === 'inconclusive' ? 'Together, no clear change.' : 'The model is sensitive to format.'}{' '}
          {explainComparison(sensitivity, noise).join(' ')}
        </p>
      )}
      {moved.length > 0 && (
        <>
          <h3>The tools that moved</h3>
          <ShortList id="format" items={moved} limit={4}>
            {(change) => (
              <CallsLink
                go={go}
                from="format"
                class="row forest"
                filter={{
                  tool: change.tool,
                  probe: 'format',
                  variant: change.variant,
                  fromSchema: false,
                  status: change.mean > 0 ? 'any' : undefined,
                }}
              >
                <span class="name">{change.tool}</span>
                <ChangePlot of={change} />
                <b class="number">{gainInPoints(change).change}</b>
                <span class="facts">
                  <span>{change.variant}</span>
                  <ChangeSample of={change} />
                </span>
              </CallsLink>
            )}
          </ShortList>
        </>
      )}
    </PanelSection>
  );
}

const REASONS = new Map([
  ['missing', 'A required fact is missing'],
  ['invalid', 'A value breaks a constraint'],
  ['irrelevant', 'No tool fits the request'],
  ['removed', 'The right tool is not offered'],
  ['answered', 'The answer is already there'],
]);

export function Abstentions({ summary: { abstain }, go }: Props): VNode | null {
  if (abstain.length === 0) return null;
  return (
    <PanelSection title="Where no call is right" about="How often the model held back.">
      <ul class="rows">
        {abstain.map((result) => {
          const { variant, invented, lookups } = result;
          const remarks = [
            invented > 0 && plural(invented, 'invented value'),
            lookups > 0 && plural(lookups, 'lookup'),
          ];
          return (
            <li key={variant}>
              <CallsLink go={go} from="probe" filter={filterOf('abstain', result)}>
                <RateLines
                  name={variant === null ? 'No reason given' : (REASONS.get(variant) ?? variant)}
                  rate={result}
                  remark={remarks.filter(Boolean).join(', ')}
                />
              </CallsLink>
            </li>
          );
        })}
      </ul>
    </PanelSection>
  );
}

const offered = (variant: string): string => (variant === '1' ? '1 tool' : `${variant} tools`);

export function ToolCountCurve({ summary: { scale }, header, go }: Props & { header: RunHeader }): VNode | null {
  const curve = scale.flatMap(({ variant, rate, interval, n }, index) =>
    rate === null || interval === null ? [] : { variant, rate, interval, n, x: (index + 0.5) / scale.length },
  );
  if (curve.length === 0) return null;
  const all = header.toolset.tools.length;
  return (
    <PanelSection title="By the number of tools" about="The pass rate as more tools are offered beside the right ones.">
      <RateChart
        isJoined
        axis="Tools offered"
        points={curve}
        ticks={curve.map(({ x, variant }) => ({ x, label: variant === 'all' ? `all ${all}` : variant }))}
      >
        {(point, style) => (
          <CallsLink
            go={go}
            from="curve"
            class="chart-point"
            style={style}
            filter={filterOf('scale', point)}
            label={`${percent(point.rate)} with ${offered(point.variant)} (${plural(point.n, 'case')}, ${percentRange(point.interval)})`}
          >
            <span class="chart-value">{percent(point.rate)}</span>
          </CallsLink>
        )}
      </RateChart>
      <details>
        <summary class="muted">Against the cases as written</summary>
        <ul class="rows">
          {scale.map((result) => (
            <li key={result.variant}>
              <ChangeRow probe="scale" result={result} name={offered(result.variant)} go={go} />
            </li>
          ))}
        </ul>
      </details>
    </PanelSection>
  );
}

const REMEDIES = new Map([
  ['retry', 'Retry with the error fed back'],
  ['router', 'Route to a few tools first'],
  ['strict', 'Strict decoding'],
  ['precheck', 'Ask first if a tool is needed'],
]);

export function Remedies({ summary: { remedies }, go }: Props): VNode | null {
  if (remedies.length === 0) return null;
  return (
    <PanelSection title="What each remedy would gain">
      <ul class="rows">
        {remedies.map((result) => (
          <li key={result.variant}>
            <ChangeRow probe="remedies" result={result} name={REMEDIES.get(result.variant)} go={go} />
          </li>
        ))}
      </ul>
      {remedies
        .filter(({ routerMisses }) => routerMisses > 0)
        .map(({ routerMisses, withoutMisses }) => {
          const others = withoutMisses && gainInPoints(withoutMisses);
          return (
            <p class="muted">
              The router left out the right tool in {plural(routerMisses, 'trial')}, counted as failed.
              {others && ` On the others: ${others.change} (${others.range}).`}
            </p>
          );
        })}
    </PanelSection>
  );
}

export function PromptStyles({ summary: { prompt, promptSpread }, go }: Props): VNode | null {
  if (prompt.length === 0) return null;
  return (
    <PanelSection title="Tools in the prompt" about="By the format of the definitions, then that of the reply.">
      <ShortList id="prompt" items={prompt.toSorted((a, b) => (b.rate ?? 0) - (a.rate ?? 0))} limit={4}>
        {(result) => <ChangeRow probe="prompt" result={result} go={go} />}
      </ShortList>
      {promptSpread !== null && <p class="muted">The best and the worst style are {points(promptSpread)} apart.</p>}
    </PanelSection>
  );
}

export function OtherProbes({ summary: { otherProbes = [] }, go }: Props): VNode {
  return (
    <>
      {otherProbes.map(({ probe, variants }) => (
        <PanelSection key={probe} title={`The probe ${probe}`}>
          <ul class="rows">
            {variants.map((result) => (
              <li key={result.variant}>
                <CallsLink go={go} from="probe" filter={filterOf(probe, result)}>
                  <RateLines name={result.variant ?? probe} rate={result} />
                </CallsLink>
              </li>
            ))}
          </ul>
        </PanelSection>
      ))}
    </>
  );
}
