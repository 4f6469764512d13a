import type { VNode } from 'preact';
import { figure, plural } from '../../../server/src/base/text';
import { describeShard, describeSource, runTitle } from '../../../server/src/eval/results/view/suite-wording';
import { modelLabel } from '../../../server/src/eval/results/view/wording';
import type { Run } from '../../../server/src/eval/results/record';
import { isConversation } from '../../../server/src/eval/results/verdicts';
import type { PanelHost } from '../messages';
import { Sentence } from '../parts/sentence';
import { useComparison } from '../use-comparison';
import type { ViewProps } from '../view';
import { when } from '../words';
import { Welcome } from './activity';
import { Caveats } from './overview/caveats';
import { Confusion } from './overview/confusion';
import { ConversationCalls, SafetyMap, Scenarios, Violations } from './overview/conversations';
import { Reliability, UsageFacts } from './overview/facts';
import { FixFirst } from './overview/fix-first';
import { AgainstBaseline, GateCards } from './overview/gates';
import { Abstentions, FormatChanges, OtherProbes, PromptStyles, Remedies, ToolCountCurve } from './overview/probes';
import { Categories, Configurations, Failures, Groups } from './overview/suite';
import { SkillTiles, Tools } from './overview/tools';

export function Overview({ state, summary, host, go }: ViewProps): VNode | null {
  const { run, activity } = state;
  const comparison = useComparison(state);
  const running = activity.type === 'running';
  if (!run || !summary) return activity.type === 'idle' ? <Welcome host={host} /> : null;

  const { header } = run;
  const { suite } = summary;
  const doubts = state.doubts?.startedAt === header.startedAt ? state.doubts.messages : [];
  const shared = { summary, header, running, go };
  return (
    <>
      <header>
        <h1>
          {header.toolset.files.length === 1 ? header.toolset.files[0] : runTitle(header)}
          {header.shard && `, ${describeShard(header.shard)}`}
        </h1>
        <p class="muted byline">
          <span>{modelLabel(header)}</span> <span>{when(header.startedAt)}</span>
        </p>
      </header>
      {run.trials.length > 0 && suite && (
        <>
          <p class="muted">{describeSource(suite, header).join(' ')}</p>
          <div class="columns">
            <div>
              <Groups suite={suite} go={go} />
              {comparison && <AgainstBaseline comparison={comparison} header={header} go={go} />}
              <Caveats {...shared} />
              <Failures suite={suite} go={go} />
            </div>
            <div>
              <Categories suite={suite} go={go} />
              <Configurations suite={suite} go={go} />
            </div>
          </div>
          <div class="columns flowing">
            <Reliability summary={summary} />
            <UsageFacts summary={summary} />
          </div>
          <Footer run={run} running={running} host={host} />
        </>
      )}
      {run.trials.length > 0 && !suite && (
        <>
          <div class="columns">
            <div>
              <GateCards {...shared} />
              {comparison && <AgainstBaseline comparison={comparison} header={header} go={go} />}
              <Caveats {...shared} doubts={doubts} />
              {!running && <FixFirst run={run} host={host} go={go} />}
            </div>
            <div>
              <Scenarios {...shared} />
              <Violations {...shared} />
              <SafetyMap {...shared} />
              <SkillTiles skills={summary.skills} go={go} />
              <Tools {...shared} />
              <ConversationCalls {...shared} />
            </div>
          </div>
          <div class="columns flowing">
            <Confusion {...shared} />
            <FormatChanges {...shared} />
            <Abstentions {...shared} />
            <ToolCountCurve {...shared} />
            <Remedies {...shared} />
            <PromptStyles {...shared} />
            <OtherProbes {...shared} />
            <Reliability summary={summary} />
            <UsageFacts summary={summary} />
          </div>
          <Footer run={run} running={running} host={host} />
        </>
      )}
    </>
  );
}

function Footer({ run: { header, trials }, running, host }: { run: Run; running: boolean; host: PanelHost }): VNode {
  const drafted = header.cases.filter(({ origin }) => origin === 'drafted').length;
  const disputed = header.cases.filter((each) => each.disputed).length;
  const ofCases = trials.filter((trial) => !isConversation(trial)).length;
  return (
    <footer class="muted">
      {header.notRun.length > 0 && (
        <details>
          <summary>Not run: {header.notRun.map(({ probe, variant }) => variant ?? probe).join(', ')}</summary>
          {header.notRun.map(({ probe, variant, reason }) => (
            <p>
              <b>{variant ?? probe}</b>: <Sentence text={reason} />.
            </p>
          ))}
        </details>
      )}
      {ofCases < trials.length && (
        <p>
          {plural(trials.length - ofCases, 'conversation')}
          {header.scenarioFile && `, with the scenarios of ${header.scenarioFile.path}`}.
          {header.settings.standIn !== undefined &&
            ` Simulated users and emulated tools are played by ${header.settings.standIn}.`}
        </p>
      )}
      {ofCases > 0 && !header.suite && (
        <p>
          {plural(ofCases, 'trial')} of {plural(header.cases.length, 'case')} from{' '}
          {host.isStandalone ? (
            header.caseFile
          ) : (
            <button class="link" onClick={() => host.send({ type: 'openCases' })}>
              {header.caseFile}
            </button>
          )}
          {drafted > 0 && `, ${figure(drafted)} of them drafted by a model and not yet accepted`}.
          {disputed > 0 && ` Other models dispute ${plural(disputed, 'case')}, counted all the same.`}
        </p>
      )}
      {!host.isStandalone && !running && (
        <div class="actions">
          {ofCases > 0 && !header.suite && (
            <button class="secondary" onClick={() => host.send({ type: 'chooseProbes' })}>
              Run Other Probes…
            </button>
          )}
          <button class="secondary" onClick={() => host.send({ type: 'exportHtml' })}>
            Export as HTML
          </button>
        </div>
      )}
    </footer>
  );
}
