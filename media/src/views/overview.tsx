import type { VNode } from 'preact';
import { memoize } from '../../../server/src/base/collections';
import { figure, plural } from '../../../server/src/base/text';
import type { Run } from '../../../server/src/eval/results/record';
import { reportOf } from '../../../server/src/eval/results/run-report';
import { isConversation } from '../../../server/src/eval/results/verdicts';
import { runView } from '../../../server/src/eval/results/view/run-view';
import { hasContent, type Section } from '../../../server/src/eval/results/view/section';
import { fixFirst } from '../../../server/src/eval/results/view/sections/fix-first';
import { describeShard, runTitle } from '../../../server/src/eval/results/view/suite-wording';
import { host } from '../host';
import { useComparison } from '../use-comparison';
import { ActionButton } from '../parts/action-button';
import type { ViewProps } from '../view';
import { when } from '../words';
import { Welcome } from './activity';
import { regionName, SectionView } from './overview/sections';
import { Paragraph } from './overview/rich-text';

const adviceOn = memoize((run: Run) => [fixFirst(run)].filter(hasContent));

/** The toolset's only file, unless that is the URI of a server's listing. */
function titleOf(header: Run['header']): string {
  const [file, ...others] = header.toolset.files;
  return file === undefined || others.length > 0 || /^[\w-]{2,}:\//.test(file) ? runTitle(header) : file;
}

export function Overview({ state, summary }: ViewProps): VNode | null {
  const { run, activity, doubts } = state;
  const comparison = useComparison(state);
  const isRunning = activity.type === 'running';
  if (!run || !summary) return activity.type === 'idle' ? <Welcome /> : null;

  const { header } = run;
  const report = {
    ...reportOf(run, summary, comparison ?? undefined),
    isRunning,
    doubts: doubts?.startedAt === header.startedAt ? doubts.messages : [],
  };
  const { heading, verdicts, figures, details } = runView(report);
  const drawn = (sections: readonly Section[]): VNode[] =>
    sections.map((section) => <SectionView key={regionName(section)} section={section} report={report} />);
  return (
    <>
      <header>
        <h1>
          {titleOf(header)}
          {header.shard && `, ${describeShard(header.shard)}`}
        </h1>
        <p class="muted byline">
          <span>{report.label}</span> <span>{when(header.startedAt)}</span>
        </p>
      </header>
      {run.trials.length > 0 && (
        <>
          <Paragraph texts={heading.lines} />
          <div class="columns">
            <div>{drawn([...verdicts, ...(isRunning ? [] : adviceOn(run))])}</div>
            <div>{drawn(figures)}</div>
          </div>
          <div class="columns flowing">{drawn(details)}</div>
          <Footer run={run} running={isRunning} hasServer={state.hasServer} />
        </>
      )}
    </>
  );
}

function Footer({
  run: { header, trials },
  running,
  hasServer,
}: {
  run: Run;
  running: boolean;
  hasServer?: boolean;
}): VNode {
  const drafted = header.cases.filter(({ origin }) => origin === 'drafted').length;
  const ofCases = trials.filter((trial) => !isConversation(trial)).length;
  const hasCaseFile = ofCases > 0 && !header.suite;
  return (
    <footer class="muted">
      {ofCases < trials.length && (
        <p>
          {plural(trials.length - ofCases, 'conversation')}
          {header.scenarioFile && `, with the scenarios of ${header.scenarioFile.path}`}.
          {header.settings.standIn !== undefined &&
            ` Simulated users and emulated tools are played by ${header.settings.standIn}.`}
        </p>
      )}
      {hasCaseFile && (
        <p>
          {plural(ofCases, 'trial')} of {plural(header.cases.length, 'case')} from{' '}
          {host.isStandalone ? (
            header.caseFile
          ) : (
            <ActionButton look="link" action={{ type: 'openCases' }} label={header.caseFile} />
          )}
          {drafted > 0 && `, ${figure(drafted)} of them drafted by a model and not yet accepted`}.
        </p>
      )}
      {!host.isStandalone && !running && (
        <div class="actions">
          {hasServer && <ActionButton action={{ type: 'benchmarkLive' }} label="Benchmark Live…" />}
          {hasCaseFile && <ActionButton action={{ type: 'chooseProbes' }} label="Run Other Probes…" />}
          <ActionButton action={{ type: 'exportHtml' }} label="Export as HTML" />
        </div>
      )}
    </footer>
  );
}
