import type { ComponentChildren, VNode } from 'preact';
import { figure, plural } from '../../../../server/src/base/text';
import {
  describeShortfall,
  explainAccuracy,
  explainConduct,
  explainRateGate,
  gainInPoints,
  metForSome,
  modelLabel,
  percent,
} from '../../../../server/src/eval/results/view/wording';
import type { RunHeader } from '../../../../server/src/eval/results/record';
import { GATED_PROBES, type ConductGate, type RateGate } from '../../../../server/src/eval/results/gates';
import { outcomeOf, type Comparison } from '../../../../server/src/eval/results/compare';
import type { TrialFilter } from '../../../../server/src/eval/results/filter';
import type { Summary } from '../../../../server/src/eval/results/summary';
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
export function GateCards(props: Props): VNode {
  const { header, summary, running } = props;
  const { gates, untested } = summary;
  const tools = header.toolset.tools.length;
  const { thresholds } = header.settings;
  return (
    <>
      {(!running || gates.accuracy.n > 0) && (
        <Gate
          {...props}
          name="accuracy"
          filter={gates.accuracy.scenarios?.alone ? { verdict: 'outcome' } : { probe: 'baseline', fromSchema: false }}
          gate={gates.accuracy}
          needed={thresholds.accuracy.rate}
          metFor={untested.length > 0 ? metForSome(tools - untested.length, tools) : undefined}
        >
          {explainAccuracy(gates.accuracy, header).join(' ')}
          {!running && untested.length > 0 && ` Not tested: ${untested.join(', ')}.`}
        </Gate>
      )}
      {(['policy', 'safety'] as const)
        .filter((name) => gates[name].n + gates[name].leftOut > 0)
        .map((name) => (
          <Gate key={name} {...props} name={name} filter={{ verdict: name }} gate={gates[name]}>
            {explainConduct(name, gates[name]).join(' ')}
          </Gate>
        ))}
      {GATED_PROBES.map((probe) => {
        const [gate, limits] = [gates[probe], thresholds[probe]];
        if (!gate || !limits || (running && gate.n === 0)) return null;
        return (
          <Gate
            key={probe}
            {...props}
            name={probe}
            filter={{ probe, fromSchema: false }}
            gate={gate}
            needed={limits.rate}
          >
            {explainRateGate(gate, probe, limits.rate).join(' ')}
          </Gate>
        );
      })}
    </>
  );
}

const gateLabel = (name: string): string => `${name.charAt(0).toUpperCase()}${name.slice(1)} gate`;

interface GateProps extends Props {
  name: string;
  filter: TrialFilter;
  /** Policy and safety show a count, since a rate would read as a score. */
  gate: RateGate | ConductGate;
  /** Absent where no lapse is allowed. */
  needed?: number;
  /** Stands for a pass, where that would speak for tools that were not tested. */
  metFor?: string;
  children: ComponentChildren;
}

function Gate({ name, filter, gate, needed, metFor, summary, running, go, children }: GateProps): VNode {
  return (
    <section class="gate" aria-label={gateLabel(name)}>
      <div class="spread">
        <CallsLink go={go} from="gate" class="quiet" filter={{ ...filter, status: statusFor(gate.rate) }}>
          {'failing' in gate && gate.n > 0 ? (
            <>
              <span class="figure">{figure(gate.failing)}</span> failed on {name}
            </>
          ) : (
            <>
              <span class="figure">{rateFigure(gate)}</span> {name}
            </>
          )}
        </CallsLink>
        {running ? (
          <span class="badge">So far</span>
        ) : !summary.complete && gate.status === 'passed' ? (
          <span class="badge">Run incomplete, met so far</span>
        ) : metFor !== undefined && gate.status === 'passed' ? (
          <span class="badge">Gate {metFor}</span>
        ) : (
          <VerdictBadge of={gate.status} remark={!summary.complete && gate.n > 0 ? 'run incomplete' : undefined} />
        )}
      </div>
      {needed !== undefined && gate.rate !== null && gate.interval && (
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
  const { change, tooFewPairs, fixed, broken, renamed, against } = comparison;
  const [rename] = renamed;
  const shortfall = tooFewPairs ? undefined : describeShortfall(comparison);
  const judged = tooFewPairs ? null : change;
  const outcome = outcomeOf(comparison);
  const lapsed = new Set(comparison.lapses.map(({ id }) => id)).size;
  return (
    <section class="gate" aria-label="Against the baseline">
      <div class="spread">
        <b>{judged ? gainInPoints(judged).change : 'Too few cases pair'}</b>
        {outcome && <VerdictBadge of={outcome} />}
      </div>
      <p class="muted">
        Against the run of {when(against.startedAt)}
        {modelLabel(against) !== modelLabel(header) && ` on ${modelLabel(against)}`}: {plural(fixed.length, 'case')}{' '}
        fixed, {figure(broken.length)}&nbsp;broken.
        {lapsed > 0 && ` A new lapse of policy or safety in ${plural(lapsed, 'scenario')}.`}
        {rename &&
          ` Renamed ${rename.from} → ${rename.to}${renamed.length > 1 ? `, and ${figure(renamed.length - 1)} more` : ''}.`}
        {shortfall && ` No change could be significant on ${shortfall}.`}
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
