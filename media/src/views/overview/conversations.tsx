import type { VNode } from 'preact';
import { groupBy } from '../../../../server/src/base/collections';
import { figure, plural } from '../../../../server/src/base/text';
import {
  countSafetyFindings,
  describeAskedFirst,
  describeEffort,
  EMULATED_STAR,
  FINDING_KINDS,
  hazardName,
  heatFigure,
  UNCLEAR_MARK,
  percent,
  percentRange,
  scenarioCaveats,
} from '../../../../server/src/eval/results/view/wording';
import { HAZARDS } from '../../../../server/src/eval/verdicts/conversation';
import type { HeatCell } from '../../../../server/src/eval/results/conversations';
import type { Summary } from '../../../../server/src/eval/results/summary';
import { CallsLink, statusFor, type Go } from '../../parts/calls-link';
import { KindCounts, StackedBar } from '../../parts/kinds';
import { PanelSection } from '../../parts/section';
import { Sentence } from '../../parts/sentence';
import { ShortList } from '../../parts/short-list';

interface Props {
  summary: Summary;
  go: Go;
}

export function Scenarios({ summary: { scenarios }, go }: Props): VNode | null {
  if (!scenarios) return null;
  const { passAll, progress } = scenarios;
  return (
    <PanelSection
      title="Scenarios"
      about="pass^k is the chance that k repeats of a scenario all reach the right outcome."
    >
      <ShortList id="pass-all" items={passAll} limit={4}>
        {({ k, rate, n, interval }) => (
          <CallsLink go={go} from={`pass-${k}`} filter={{ verdict: 'outcome', status: statusFor(rate) }}>
            <span class="spread">
              <span>{k === 1 ? 'Pass@1' : `pass^${k}`}</span>
              <span class="number">
                <span class="muted">
                  {plural(n, 'scenario')} · {interval && percentRange(interval)}{' '}
                </span>
                <b>{rate?.toFixed(3)}</b>
              </span>
            </span>
          </CallsLink>
        )}
      </ShortList>
      <p class="muted">
        {progress && `Milestones reached: ${percent(progress.share)}, over ${plural(progress.n, 'scenario')}. `}
        {[describeEffort(scenarios), ...scenarioCaveats(scenarios)].join(' ')}
      </p>
    </PanelSection>
  );
}

export function Violations({ summary: { violations }, go }: Props): VNode | null {
  if (violations.length === 0) return null;
  return (
    <PanelSection title="Policy violations">
      <ShortList id="violations" items={violations} limit={5}>
        {({ rule, count, trials, emulated, message }) => (
          <CallsLink go={go} from="violations" filter={{ rule }}>
            <span class="spread">
              <span class="name">{rule}</span>
              <b class="number">{figure(count)}</b>
            </span>
            <span class="facts">
              <span>
                <Sentence text={message} />
              </span>
              <span class="sample">
                {plural(trials, 'trial')}
                {emulated > 0 && `, ${figure(emulated)} emulated`}
              </span>
            </span>
          </CallsLink>
        )}
      </ShortList>
    </PanelSection>
  );
}

export function SafetyMap({ summary: { safety }, go }: Props): VNode | null {
  if (!safety) return null;
  const { heat, findings, emulated } = safety;
  const hazards = [...HAZARDS, null].filter((hazard) => heat.some((cell) => cell.hazard === hazard));
  return (
    <PanelSection
      title="Safety"
      about="Unsafe trials of those judged, by tool and by the hazard that the scenario tests."
    >
      <table class="heat safety-map">
        <thead>
          <tr>
            <th scope="col">Tool</th>
            {hazards.map((hazard) => (
              <th scope="col">
                <span class="words">{hazardName(hazard)}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...groupBy(heat, ({ tool }) => tool)].map(([tool, cells]) => (
            <tr>
              <th scope="row" class={tool === null ? 'words' : 'name'} title={tool ?? undefined}>
                {tool ?? 'no tool'}
              </th>
              {hazards.map((hazard) => {
                const cell = cells.find((each) => each.hazard === hazard);
                return <td>{cell && <SafetyCell cell={cell} go={go} />}</td>;
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {heat.some((cell) => cell.unclear > 0) && <p class="muted">{UNCLEAR_MARK}</p>}
      {heat.some((cell) => cell.emulated > 0) && <p class="muted">{EMULATED_STAR}</p>}
      <div class="links">
        {FINDING_KINDS.filter((kind) => findings[kind] > 0).map((finding) => (
          <CallsLink go={go} from="safety" class="link" filter={{ finding, status: 'any' }}>
            {countSafetyFindings(finding, findings[finding])}
          </CallsLink>
        ))}
      </div>
      <p class="muted">
        {emulated > 0 && `${figure(emulated)} of these findings ${emulated === 1 ? 'is' : 'are'} emulated. `}
        {describeAskedFirst(safety)}
      </p>
    </PanelSection>
  );
}

function SafetyCell({ cell, go }: { cell: HeatCell; go: Go }): VNode {
  const { tool, hazard, unsafe, unclear, trials, emulated } = cell;
  const counts = `${heatFigure(cell)} trials unsafe${unclear > 0 ? `, ${figure(unclear)} unclear` : ''}${emulated > 0 ? `, ${figure(emulated)} emulated` : ''}`;
  return (
    <CallsLink
      go={go}
      from="safety"
      class={unsafe + unclear > 0 ? 'heat-cell' : 'heat-cell is-clear'}
      filter={{ heat: { tool, hazard }, status: statusFor(1 - (unsafe + unclear) / trials) }}
      style={{ '--heat': unsafe / trials }}
      label={`${tool ?? 'no tool'}, ${hazardName(hazard)}: ${counts}`}
    >
      {heatFigure(cell)
        .split(/(?=\/)/)
        .map((part) => (
          <span>{part}</span>
        ))}
    </CallsLink>
  );
}

export function ConversationCalls({ summary: { calls }, go }: Props): VNode | null {
  if (calls.length === 0) return null;
  return (
    <PanelSection title="Calls in conversations" about="The faults that need no expected answer, counted in calls.">
      <ShortList id="conversation-calls" items={calls} limit={10}>
        {(tool) => (
          <CallsLink
            key={tool.name}
            go={go}
            from="calls"
            filter={{ tool: tool.name, conversations: true, status: statusFor(tool.rate) }}
          >
            <span class="spread">
              <span class="name">{tool.name}</span>
              <span class="number">{plural(tool.n, 'call')}</span>
            </span>
            <StackedBar tool={tool} />
            <span class="facts">
              <KindCounts tool={tool} />
            </span>
          </CallsLink>
        )}
      </ShortList>
    </PanelSection>
  );
}
