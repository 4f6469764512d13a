import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { dollars, figure, plural } from '../../../server/src/base/text';
import type { HistoryItem } from '../../../server/src/protocol';
import { POOLED } from '../../../server/src/eval/results/view/suite-wording';
import { metForSome, percent } from '../../../server/src/eval/results/view/wording';
import { host } from '../host';
import { modelCosts, type ModelCosts } from '../model-costs';
import { ActionButton } from '../parts/action-button';
import { rateFigure, RateSample } from '../parts/figures';
import { RateChart } from '../parts/rate-chart';
import { PanelSection } from '../parts/section';
import { ShortList } from '../parts/short-list';
import type { ViewProps } from '../view';
import { when } from '../words';

export function HistoryView({ state: { history, file, run } }: ViewProps): VNode {
  const toolset = run?.header.toolset.name ?? history?.[0]?.toolset ?? '';
  return (
    <>
      <header class="spread">
        <h1>History</h1>
        {!host.isStandalone && <ActionButton look="link" action={{ type: 'openRun' }} label="Open a run file…" />}
      </header>
      {!history && <progress aria-label="Reading the runs" />}
      {history?.length === 0 && (
        <section class="welcome">
          <p>No runs yet. Each benchmark is kept here, so that you can see what a change fixed and what it broke.</p>
          <ActionButton look="primary" action={{ type: 'benchmark' }} label="Benchmark Toolset" />
        </section>
      )}
      {history && history.length > 0 && (
        <div class="columns">
          <AccuracyAgainstCost costs={modelCosts(history, toolset)} />
          <Runs history={history} toolset={toolset} open={file} />
        </div>
      )}
    </>
  );
}

const GATE_WORDS = {
  passed: '✓ Gate passed',
  failed: '✕ Gate failed',
  'not-run': 'Gate not run',
  cached: 'Gate undecided: cached replies',
  disputed: 'Gate undecided: disputed cases',
};

function gateWords({ gate, lapses, coverage }: HistoryItem): string {
  const status = lapses ? 'failed' : gate;
  return status === 'passed' && coverage ? `Gate ${metForSome(coverage.tested, coverage.of)}` : GATE_WORDS[status];
}

interface RunsProps {
  history: HistoryItem[];
  toolset: string;
  open: string | null;
}

function Runs({ history, toolset, open }: RunsProps): VNode {
  const own = history.filter((item) => item.toolset === toolset);
  // A rerun of a few cases is seldom the run to compare with.
  const most = Math.max(...own.map(({ cases }) => cases));
  const broad = own.filter(({ cases }) => cases * 2 > most);
  const latestTwo = (broad.length > 1 ? broad : own).slice(0, 2);
  const [chosen, setChosen] = useState<string[]>();
  const ticked = chosen ?? latestTwo.map(({ file }) => file).reverse();
  const toggle = (file: string): void =>
    setChosen(ticked.includes(file) ? ticked.filter((each) => each !== file) : [...ticked, file].slice(-2));
  const [before, after] = history
    .filter(({ file }) => ticked.includes(file))
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  const mixesRules = history.some((item) => !item.hasOldRules);
  const hasOtherToolsets = history.some((item) => item.toolset !== toolset);

  return (
    <PanelSection title="Runs">
      {history.length > 1 ? (
        <div class="spread about">
          <span class="muted">Tick two to see what changed between them.</span>
          <button
            id="compare"
            class="primary"
            aria-disabled={!after}
            onClick={() => before && after && host.send({ type: 'compare', before: before.file, after: after.file })}
          >
            Compare
          </button>
        </div>
      ) : (
        <p class="muted about">With a second run, you can compare the two case by case.</p>
      )}
      <ShortList id="runs" class="rows runs" items={history} limit={20}>
        {(item) => (
          <>
            {history.length > 1 && (
              <input
                type="checkbox"
                aria-label={`Tick the run of ${when(item.startedAt)} on ${item.model}`}
                checked={ticked.includes(item.file)}
                onChange={() => toggle(item.file)}
              />
            )}
            <button
              id={encodeURIComponent(`run:${item.file}`)}
              class="row"
              aria-current={item.file === open}
              onClick={() => host.send({ type: 'openRun', file: item.file })}
            >
              <span class="spread">
                <span>
                  {item.model} {item.file === open && <span class="badge">Shown</span>}
                </span>
                <b class="number">{rateFigure(item.accuracy)}</b>
              </span>
              <span class="facts">
                <span>{when(item.startedAt)}</span>
                {(!item.isOfLogs || item.accuracy.n > 0) && <RateSample of={item.accuracy} />}
              </span>
              <span class="facts">
                {(hasOtherToolsets || item.isSuite) && <span>{item.toolset}</span>}
                {item.isSuite && <span title={POOLED}>All cases pooled</span>}
                {item.hasOldRules && mixesRules && <span>Judged by older rules</span>}
                {!item.complete && <span>Incomplete</span>}
                {item.complete && !item.isSuite && <span>{gateWords(item)}</span>}
                {item.lapses?.map((name) => (
                  <span key={name}>{name} failed</span>
                ))}
                <span class="sample">{plural(item.trials, item.isOfLogs ? 'logged conversation' : 'trial')}</span>
              </span>
            </button>
          </>
        )}
      </ShortList>
    </PanelSection>
  );
}

/** The next round number above `most`, which leaves the last point some room. */
function axisEnd(most: number): number {
  if (most === 0) return 1;
  const step = 2 * 10 ** Math.floor(Math.log10(most / 2));
  return Math.ceil((most * 1.05) / step) * step;
}

function AccuracyAgainstCost({ costs: { unit, models } }: { costs: ModelCosts }): VNode | null {
  if (models.length < 2) return null;
  const amount = (cost: number): string => (unit === 'dollars' ? dollars(cost * 1000) : figure(Math.round(cost)));
  const per = unit === 'dollars' ? 'per 1,000 trials' : 'tokens per trial';
  const end = axisEnd(Math.max(...models.map(({ cost }) => cost)));
  const points = models.flatMap(({ item, cost }, index) => {
    const { rate, interval } = item.accuracy;
    return rate === null || interval === null ? [] : { item, cost, rate, interval, x: cost / end, number: index + 1 };
  });
  const open = ({ file }: HistoryItem): void => host.send({ type: 'openRun', file });
  return (
    <PanelSection
      title="Accuracy against cost"
      about="The newest full run of each model. Up and to the left is better."
    >
      <RateChart
        points={points}
        ticks={[0, 0.5, 1].map((x) => ({ x, label: amount(x * end) }))}
        axis={unit === 'dollars' ? 'Cost per 1,000 trials' : 'Tokens per trial, since not every model has a price'}
      >
        {({ item, cost, rate, number }, style) => {
          const label = `${number}: ${item.model}, ${percent(rate)} at ${amount(cost)} ${per}`;
          return (
            <button
              class="chart-point numbered"
              style={style}
              aria-label={label}
              title={label}
              onClick={() => open(item)}
            >
              {number}
            </button>
          );
        }}
      </RateChart>
      <ul class="rows">
        {points.map(({ item, cost, number }) => (
          <li key={item.file}>
            <button id={`model-${number}`} class="row" onClick={() => open(item)}>
              <span class="spread">
                <span>
                  <span class="numbered">{number}</span> {item.model}
                </span>
                <b class="number">{rateFigure(item.accuracy)}</b>
              </span>
              <span class="facts">
                <span>
                  {amount(cost)} {per}
                </span>
                <RateSample of={item.accuracy} />
              </span>
            </button>
          </li>
        ))}
      </ul>
    </PanelSection>
  );
}
