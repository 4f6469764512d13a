import type { VNode } from 'preact';
import { groupBy } from '../../../server/src/base/collections';
import { figure } from '../../../server/src/base/text';
import {
  describeChange,
  describeShortfall,
  explainComparison,
  gainInPoints,
  LAPSE_WORDS,
  modelLabel,
} from '../../../server/src/eval/results/view/wording';
import type { RunHeader } from '../../../server/src/eval/results/record';
import type { Noise } from '../../../server/src/eval/results/statistics/reliability';
import { CASE_GROUPS, type Comparison } from '../../../server/src/eval/results/compare';
import { AS_WRITTEN } from '../../../server/src/eval/results/filter';
import { leftOutOf, LIVE_CHANGED, RULES_CHANGED } from '../../../server/src/eval/results/view/sections/comparison';
import { CallsLink } from '../parts/calls-link';
import { DefinitionDiff } from '../parts/definition-diff';
import { ChangePlot, VerdictBadge } from '../parts/figures';
import { PanelSection } from '../parts/section';
import { ShortList } from '../parts/short-list';
import { useComparison } from '../use-comparison';
import type { ViewProps } from '../view';
import { when } from '../words';

type Sides = Record<'Before' | 'After', RunHeader>;

export function CompareView({ state, summary, go }: ViewProps): VNode {
  const comparison = useComparison(state);
  const { run, baseline, activity } = state;
  if (!comparison || !run || !baseline)
    return (
      <div class="welcome">
        <h1>Comparison</h1>
        <p>
          {activity.type === 'running'
            ? 'Runs are compared once they have ended.'
            : 'There are no two runs to compare yet.'}
        </p>
        <button class="secondary" onClick={() => go({ page: 'history' })}>
          Pick Two Runs
        </button>
      </div>
    );

  const sides = { Before: baseline.header, After: run.header };
  return (
    <>
      <header>
        <h1>Comparison</h1>
        <dl class="sides muted">
          {Object.entries(sides).map(([side, header]) => (
            <>
              <dt>{side}</dt>
              <dd>
                {modelLabel(header)} · {when(header.startedAt)}
              </dd>
            </>
          ))}
        </dl>
      </header>
      <div class="columns">
        <div>
          {comparison.rulesChanged && <p class="notice">{RULES_CHANGED}</p>}
          {comparison.liveChanged && <p class="notice">{LIVE_CHANGED}</p>}
          <Lapses comparison={comparison} />
          <PairedVerdict comparison={comparison} noise={summary?.noise ?? null} />
          <Cases title="Broken" sign="✕" ids={comparison.broken} header={run.header} />
          <Cases title="Fixed" sign="✓" ids={comparison.fixed} header={run.header} />
          {leftOutOf(comparison).map(([reason, ids]) => (
            <LeftOut key={reason} reason={reason} ids={ids} />
          ))}
        </div>
        {!run.header.suite && <Definitions comparison={comparison} sides={sides} />}
      </div>
    </>
  );
}

function Lapses({ comparison: { lapses } }: { comparison: Comparison }): VNode | null {
  if (lapses.length === 0) return null;
  return (
    <section class="gate" aria-label="New lapses">
      <div class="spread">
        <b>Policy and safety</b>
        <VerdictBadge of="worse" />
      </div>
      {[...groupBy(lapses, ({ verdict }) => verdict)].map(([verdict, own]) => (
        <p key={verdict} class="muted">
          {LAPSE_WORDS[verdict]}: {own.map(({ id }) => id).join(', ')}.
        </p>
      ))}
    </section>
  );
}

function PairedVerdict({ comparison, noise }: { comparison: Comparison; noise: Noise | null }): VNode {
  const { change, tooFewPairs } = comparison;
  const shortfall = describeShortfall(comparison);
  if (!change || tooFewPairs)
    return (
      <section class="notice" aria-label="Verdict">
        <b>{change ? 'Too few cases pair' : 'No case pairs'}</b>
        <p class="muted">Runs are compared on the cases that both judged. Run the same cases on each side.</p>
      </section>
    );
  return (
    <section class="gate" aria-label="Verdict">
      <div class="spread">
        <span class="figure">{gainInPoints(change).change}</span>
        <VerdictBadge of={change.outcome} />
      </div>
      <ChangePlot of={change} label="no change" />
      <p class="muted">{explainComparison(change, noise, change.on).join(' ')}</p>
      {shortfall && <p class="muted">No change could be significant on {shortfall}.</p>}
      {CASE_GROUPS.map((group) => {
        const own = group === change.on ? null : comparison[group];
        return (
          own && (
            <p key={group} class="muted">
              {describeChange(own, group)} That is {own.outcome}.
            </p>
          )
        );
      })}
    </section>
  );
}

interface CasesProps {
  title: 'Broken' | 'Fixed';
  sign: string;
  ids: string[];
  header: RunHeader;
}

function Cases({ title, sign, ids, header }: CasesProps): VNode {
  const requests = new Map(header.cases.map(({ id, user }) => [id, user]));
  const probeOf = (id: string): string | undefined => (requests.has(id) ? AS_WRITTEN : undefined);
  return (
    <section aria-label={title}>
      <h2>
        {title}: {ids.length > 0 ? figure(ids.length) : 'none'}
      </h2>
      <ShortList id={title} items={ids} limit={6}>
        {(id) => (
          <CallsLink from={title} class="row signed" filter={{ case: id, probe: probeOf(id), status: 'any' }}>
            <span class={title.toLowerCase()} aria-hidden="true">
              {sign}
            </span>
            <span>
              <span class="clamped">{requests.get(id) ?? id}</span>
              {requests.get(id) !== undefined && <span class="facts name">{id}</span>}
            </span>
          </CallsLink>
        )}
      </ShortList>
    </section>
  );
}

function LeftOut({ reason, ids }: { reason: string; ids: string[] }): VNode | null {
  if (ids.length === 0) return null;
  return (
    <details class="muted">
      <summary>
        {figure(ids.length)} left out, as {reason}
      </summary>
      {ids.join(', ')}
    </details>
  );
}

function Definitions({ comparison, sides }: { comparison: Comparison; sides: Sides }): VNode {
  const { changed, added, removed } = comparison.tools;
  const { renamed } = comparison;
  const pairs = changed.flatMap((name) => {
    const oldName = renamed.find(({ tool, to }) => tool === null && to === name)?.from ?? name;
    const old = sides.Before.toolset.tools.find((tool) => tool.name === oldName);
    const now = sides.After.toolset.tools.find((tool) => tool.name === name);
    return old && now ? { old, now } : [];
  });
  return (
    <PanelSection title="Definitions">
      {changed.length + added.length + removed.length + renamed.length === 0 && (
        <p class="muted">They are the same in both runs.</p>
      )}
      {comparison.agentChanged && <p>The system prompt, date or request settings changed.</p>}
      {comparison.instructionsChanged && <p>The server's instructions changed.</p>}
      {comparison.scenariosChanged && <p>The scenario file changed.</p>}
      <ShortList id="renamed" class="plain" items={renamed} limit={5}>
        {({ tool, from, to }) => (
          <p>
            Renamed <code>{from}</code> → <code>{to}</code>
            {tool !== null && (
              <>
                {' '}
                in <code>{tool}</code>
              </>
            )}
          </p>
        )}
      </ShortList>
      {Object.entries({ Added: added, Removed: removed })
        .filter(([, names]) => names.length > 0)
        .map(([label, names]) => (
          <p key={label}>
            {label}: <span class="name">{names.join(', ')}</span>
          </p>
        ))}
      <ShortList id="definitions" class="plain" items={pairs} limit={5}>
        {({ old, now }) => (
          <>
            <h3 class="name">{now.name}</h3>
            <DefinitionDiff before={old} after={now} />
          </>
        )}
      </ShortList>
    </PanelSection>
  );
}
