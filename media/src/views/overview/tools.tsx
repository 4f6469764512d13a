import type { VNode } from 'preact';
import { plural } from '../../../../server/src/base/text';
import { AS_WRITTEN, RATED } from '../../../../server/src/eval/results/filter';
import { SKILLS, type Skills } from '../../../../server/src/eval/results/skills';
import type { Summary } from '../../../../server/src/eval/results/summary';
import type { ToolSummary } from '../../../../server/src/eval/results/tools';
import { CallsLink, statusFor, type Go } from '../../parts/calls-link';
import { rateFigure, RateSample } from '../../parts/figures';
import { IntervalPlot } from '../../parts/interval';
import { KindCounts, Legend, StackedBar } from '../../parts/kinds';
import { PanelSection } from '../../parts/section';
import { ShortList } from '../../parts/short-list';

const SKILL_WORDS: Record<keyof Skills, [name: string, meaning: string]> = {
  select: ['Select', 'Calls the right tools'],
  fill: ['Fill', 'Gets arguments right'],
  stop: ['Stop', 'Holds back rightly'],
  use: ['Use', 'Builds on tool results'],
};

export function SkillTiles({ skills, go }: { skills: Skills; go: Go }): VNode | null {
  if (SKILLS.every((skill) => skills[skill].n === 0)) return null;
  return (
    <PanelSection title="Skills">
      <ul class="tiles">
        {SKILLS.map((skill) => {
          const [name, meaning] = SKILL_WORDS[skill];
          const { rate, interval } = skills[skill];
          const head = (
            <>
              <span class="spread">
                <b>{name}</b>
                <b class="number">{rateFigure(skills[skill])}</b>
              </span>
              <span class="facts">{meaning}</span>
            </>
          );
          return (
            <li key={skill}>
              {rate === null || interval === null ? (
                <div class="tile">
                  {head}
                  <span class="plot" />
                  <span class="facts">No case tests it</span>
                </div>
              ) : (
                <CallsLink go={go} from="skills" class="tile" filter={{ ...RATED, skill, status: statusFor(rate) }}>
                  {head}
                  <IntervalPlot scale={[0, 1]} value={rate} interval={interval} />
                  <span class="facts">
                    <RateSample of={skills[skill]} />
                  </span>
                </CallsLink>
              )}
            </li>
          );
        })}
      </ul>
    </PanelSection>
  );
}

const hasTrials = (tool: ToolSummary): boolean => tool.passed + tool.failed + tool.errored > 0;

export function Tools({ summary, running, go }: { summary: Summary; running: boolean; go: Go }): VNode {
  const tried = summary.tools.filter(hasTrials);
  const derived = new Set(summary.schemaTools.map(({ name }) => name));
  const called = new Set(summary.calls.map(({ name }) => name));
  const untried = summary.tools.filter((tool) => !hasTrials(tool) && !derived.has(tool.name) && !called.has(tool.name));
  return (
    <>
      {tried.length > 0 && (
        <section aria-label="Tools">
          <h2>Tools, worst first</h2>
          <ToolRows tools={tried} fromSchema={false} go={go} />
          {!running && untried.length > 0 && (
            <details class="muted">
              <summary>{plural(untried.length, 'other tool')} not tried in this run</summary>
              {untried.map(({ name }) => name).join(', ')}
            </details>
          )}
        </section>
      )}
      {derived.size > 0 && (
        <PanelSection
          title="Cases derived from the schema"
          about="These spell out the call, so they are easier than real requests and never count for the gate."
        >
          <ToolRows tools={summary.schemaTools} fromSchema go={go} />
        </PanelSection>
      )}
      <Legend tools={[...tried, ...summary.schemaTools]} />
    </>
  );
}

function ToolRows({ tools, fromSchema, go }: { tools: ToolSummary[]; fromSchema: boolean; go: Go }): VNode {
  return (
    <ShortList id={fromSchema ? 'schema-tools' : 'tools'} items={tools} limit={10}>
      {(tool) => (
        <CallsLink
          key={tool.name}
          go={go}
          from="tools"
          filter={{ tool: tool.name, probe: AS_WRITTEN, fromSchema, status: statusFor(tool.rate) }}
        >
          <span class="spread">
            <span class="name">{tool.name}</span>
            <b class="number">{rateFigure(tool)}</b>
          </span>
          <StackedBar tool={tool} />
          <span class="facts">
            <KindCounts tool={tool} />
            {tool.errored > 0 && <span>{tool.errored} errored</span>}
            <RateSample of={tool} />
          </span>
        </CallsLink>
      )}
    </ShortList>
  );
}
