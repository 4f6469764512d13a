import type { ComponentChildren, VNode } from 'preact';
import { figure, plural } from '../../../../server/src/base/text';
import {
  explainAccuracy,
  explainRateGate,
  gainInPoints,
  modelLabel,
  percent,
} from '../../../../server/src/report/wording';
import type { RunHeader } from '../../../../server/src/run/record';
import { GATED_PROBES, type RateGate } from '../../../../server/src/score/gates';
import type { Comparison } from '../../../../server/src/summary/compare';
import type { Summary } from '../../../../server/src/summary/summary';
import { CallsLink, statusFor, type Go } from '../../parts/calls-link';
import { ChangeSample, rateFigure, VerdictBadge } from '../../parts/figures';
import { IntervalPlot } from '../../parts/interval';
import { when } from '../../words';

interface Props {
  header: RunHeader;
  summary: Summary;
  running: boolean;
  go: Go;
}

/** The gates that this run was held to. They are never averaged. */
export function Gates(props: Props): VNode {
  const { header, summary, running } = props;
  const { gates } = summary;
  const { thresholds } = header.settings;
  return (
    <>
      {(!running || gates.accuracy.n > 0) && (
        <Gate {...props} name="accuracy" probe="baseline" gate={gates.accuracy} needed={thresholds.accuracy.rate}>
          {explainAccuracy(gates.accuracy, header).join(' ')}
        </Gate>
      )}
      {GATED_PROBES.map((probe) => {
        const [gate, limits] = [gates[probe], thresholds[probe]];
        if (!gate || !limits || (running && gate.n === 0)) return null;
        return (
          <Gate key={probe} {...props} name={probe} probe={probe} gate={gate} needed={limits.rate}>
            {explainRateGate(gate, probe, limits.rate).join(' ')}
          </Gate>
        );
      })}
      {(['policy', 'safety'] as const)
        .filter((name) => gates[name].status !== 'not-run')
        .map((name) => (
          <section key={name} class="gate spread" aria-label={gateLabel(name)}>
            {name}
            <VerdictBadge of={gates[name].status} />
          </section>
        ))}
    </>
  );
}

const gateLabel = (name: string): string => `${name.charAt(0).toUpperCase()}${name.slice(1)} gate`;

interface GateProps extends Props {
  name: string;
  probe: string;
  gate: RateGate;
  needed: number;
  children: ComponentChildren;
}

function Gate({ name, probe, gate, needed, summary, running, go, children }: GateProps): VNode {
  return (
    <section class="gate" aria-label={gateLabel(name)}>
      <div class="spread">
        <CallsLink
          go={go}
          from="gate"
          class="quiet"
          filter={{ probe, fromSchema: false, status: statusFor(gate.rate) }}
        >
          <span class="figure">{rateFigure(gate)}</span> {name}
        </CallsLink>
        {running ? (
          <span class="badge">So far</span>
        ) : (
          <VerdictBadge of={gate.status} remark={!summary.complete && gate.n > 0 ? 'run incomplete' : undefined} />
        )}
      </div>
      {gate.rate !== null && gate.interval && (
        <IntervalPlot
          scale={[0, 1]}
          value={gate.rate}
          interval={gate.interval}
          mark={needed}
          label={`needs ${percent(needed)}`}
        />
      )}
      <p class="muted">{children}</p>
    </section>
  );
}

export function AgainstBaseline({
  comparison,
  header,
  go,
}: {
  comparison: Comparison;
  header: RunHeader;
  go: Go;
}): VNode {
  const { change, tooFewPairs, fixed, broken, against } = comparison;
  const judged = tooFewPairs ? null : change;
  return (
    <section class="gate" aria-label="Against the baseline">
      <div class="spread">
        <b>{judged ? gainInPoints(judged).change : 'Too few cases pair'}</b>
        {judged && <VerdictBadge of={judged.outcome} />}
      </div>
      <p class="muted">
        Against the run of {when(against.startedAt)}
        {modelLabel(against) !== modelLabel(header) && ` on ${modelLabel(against)}`}: {plural(fixed.length, 'case')}{' '}
        fixed, {figure(broken.length)}&nbsp;broken.
      </p>
      <div class="spread">
        <button id="comparison" class="link" onClick={() => go({ page: 'compare' })}>
          See the comparison
        </button>
        <span class="facts">{judged && <ChangeSample of={judged} />}</span>
      </div>
    </section>
  );
}
