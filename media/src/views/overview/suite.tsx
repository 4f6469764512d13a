import type { VNode } from 'preact';
import { groupBy } from '../../../../server/src/base/collections';
import { figure, plural } from '../../../../server/src/base/text';
import {
  countOfTotal,
  describeDialogues,
  describeSpread,
  explainOverall,
  qualifyGroup,
  QUIRK_MEANING,
  leaderboardScore,
  STRICT_MEANING,
  weightOf,
} from '../../../../server/src/eval/results/view/suite-wording';
import { KIND_MEANINGS, percent, percentRange } from '../../../../server/src/eval/results/view/wording';
import type { Rate } from '../../../../server/src/eval/results/statistics/statistics';
import type { TrialFilter } from '../../../../server/src/eval/results/filter';
import type { SuiteSummary } from '../../../../server/src/eval/results/suite';
import { CallsLink, statusFor, type Go } from '../../parts/calls-link';
import { IntervalPlot } from '../../parts/interval';
import { KindBadge, kindsIn } from '../../parts/kinds';
import { PanelSection } from '../../parts/section';
import { ShortList } from '../../parts/short-list';

interface Props {
  suite: SuiteSummary;
  go: Go;
}

interface ScoreProps {
  name: VNode;
  of: Rate & { strict: Rate };
  /** What it rests on: "40 of 400 cases". */
  basis: string;
  remark?: string;
  filter: TrialFilter;
  go: Go;
}

function Score({ name, of: { rate, interval, strict }, basis, remark, filter, go }: ScoreProps): VNode {
  return (
    <CallsLink go={go} from="scores" filter={{ ...filter, status: statusFor(rate) }}>
      <span class="spread">
        {name}
        <b class="number">{rate === null ? '–' : leaderboardScore(rate)}</b>
      </span>
      {rate !== null && interval && <IntervalPlot scale={[0, 1]} value={rate} interval={interval} />}
      <span class="facts">
        {strict.rate !== null && <span title={STRICT_MEANING}>strict {leaderboardScore(strict.rate)}</span>}
        <span class="sample" title="What was judged, and the 95% interval of the official score">
          {basis}
          {interval && ` · ${percentRange(interval)}`}
        </span>
      </span>
      {remark && <span class="facts">{remark}</span>}
    </CallsLink>
  );
}

export function Groups({ suite, go }: Props): VNode {
  return (
    <PanelSection title="Official scores" about={explainOverall(suite).join(' ')}>
      <ul class="rows">
        {suite.groups.map((group) => (
          <li>
            <Score
              name={
                <span>
                  <b>{group.name}</b> {group.language} <span class="muted">weight {weightOf(group)}</span>
                </span>
              }
              of={group}
              basis={`n = ${figure(group.n)}`}
              remark={qualifyGroup(group)}
              filter={{ group: group.name, language: group.language }}
              go={go}
            />
          </li>
        ))}
      </ul>
      {suite.groups.length > 0 && <p class="facts">{STRICT_MEANING}</p>}
    </PanelSection>
  );
}

export function Categories({ suite, go }: Props): VNode {
  return (
    <>
      {[...groupBy(suite.categories, ({ language }) => language)].map(([language, categories]) => (
        <PanelSection key={language} title={language === undefined ? 'Categories' : `Categories in ${language}`}>
          <ul class="rows">
            {categories.map((each) => (
              <li key={each.category}>
                <Score
                  name={<span class="name">{each.category}</span>}
                  of={each}
                  basis={`${countOfTotal(each)} ${each.size === 1 ? 'case' : 'cases'}`}
                  remark={[describeDialogues(each), each.errored > 0 && `${figure(each.errored)} errored`]
                    .filter(Boolean)
                    .join('; ')}
                  filter={{ category: each.category, language }}
                  go={go}
                />
              </li>
            ))}
          </ul>
        </PanelSection>
      ))}
    </>
  );
}

export function Configurations({ suite: { formatSensitivity }, go }: Props): VNode | null {
  if (!formatSensitivity) return null;
  return (
    <PanelSection title="Format sensitivity, best first" about={describeSpread(formatSensitivity)}>
      <ul class="rows">
        {formatSensitivity.configurations.map((each) => (
          <li key={each.name}>
            <Score
              name={<span class="name">{each.name}</span>}
              of={each}
              basis={plural(each.n, 'case')}
              filter={{ variant: each.name }}
              go={go}
            />
          </li>
        ))}
      </ul>
    </PanelSection>
  );
}

interface CountProps {
  name: VNode;
  count: number;
  /** All the trials of that status. */
  outOf: number;
  meaning?: string;
  filter: TrialFilter;
  go: Go;
}

function Count({ name, count, outOf, meaning, filter, go }: CountProps): VNode {
  return (
    <CallsLink go={go} from="counts" filter={filter}>
      <span class="spread">
        {name}
        <span class="number">
          <span class="muted">{percent(count / outOf)}</span> <b class="count">{figure(count)}</b>
        </span>
      </span>
      {meaning && <span class="facts">{meaning}</span>}
    </CallsLink>
  );
}

export function Failures({ suite, go }: Props): VNode {
  const { failures, failed, passed, quirks, lenient, officialErrors } = suite;
  const kinds = kindsIn([suite]).sort((a, b) => failures[b] - failures[a]);
  const shared = { outOf: failed, go };
  return (
    <>
      {failed > 0 && (
        <PanelSection title="Failures by kind">
          <ul class="rows">
            {kinds.map((kind) => (
              <li key={kind}>
                <Count
                  {...shared}
                  name={<KindBadge kind={kind} />}
                  count={failures[kind]}
                  meaning={KIND_MEANINGS[kind]}
                  filter={{ kind }}
                />
              </li>
            ))}
            {quirks > 0 && (
              <li>
                <Count
                  {...shared}
                  name={<KindBadge kind="quirk" />}
                  count={quirks}
                  meaning={QUIRK_MEANING}
                  filter={{ differs: 'quirk' }}
                />
              </li>
            )}
          </ul>
        </PanelSection>
      )}
      {lenient > 0 && (
        <PanelSection title="Lenient passes">
          <ul class="rows">
            <li>
              {' '}
              <Count
                name={<span>Passed with a fault</span>}
                count={lenient}
                outOf={passed}
                meaning="The official checker overlooks it"
                filter={{ differs: 'lenient', status: 'passed' }}
                go={go}
              />
            </li>
          </ul>
        </PanelSection>
      )}
      {officialErrors.length > 0 && (
        <PanelSection title="Failures by official error type">
          <ShortList id="official-errors" items={officialErrors} limit={6}>
            {({ type, count }) => (
              <Count {...shared} name={<span class="name">{type}</span>} count={count} filter={{ official: type }} />
            )}
          </ShortList>
        </PanelSection>
      )}
    </>
  );
}
