import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { changeInPoints, explainAccuracy, percent, percentRange } from '../../../server/src/report/wording';
import type { Run, RunHeader } from '../../../server/src/run/record';
import { summarize, type Summary } from '../../../server/src/summary/summary';
import type { ToolSummary } from '../../../server/src/summary/tools';
import type { FormatChange } from '../../../server/src/summary/variants';
import { scopeId } from '../failures';
import type { Host, Scope } from '../messages';
import { IntervalPlot } from '../parts/interval';
import { Kind, kindsIn, Legend, StackedBar } from '../parts/kinds';
import { Sentence } from '../parts/sentence';
import { CAUSE_TITLES, count, explainChange } from '../words';

type Open = (scope: Scope) => void;

const hasTrials = (tool: ToolSummary): boolean => tool.passed + tool.failed + tool.errored > 0;

export function Overview({
  run,
  running,
  host,
  onOpen,
}: {
  run: Run;
  running: boolean;
  host: Host;
  onOpen: Open;
}): VNode {
  const { header } = run;
  const summary = useMemo(() => summarize(run), [run]);
  const tried = summary.tools.filter(hasTrials);
  const derived = new Set(summary.schemaTools.map(({ name }) => name));
  const untried = summary.tools.filter((tool) => !hasTrials(tool) && !derived.has(tool.name));
  const drafted = header.cases.filter(({ origin }) => origin === 'drafted').length;
  const tokens = summary.usage.input + summary.usage.output;

  return (
    <>
      <header>
        <h1>{header.toolset.files.length === 1 ? header.toolset.files[0] : header.toolset.name}</h1>
        <p class="muted">{header.model}</p>
      </header>
      {(!running || summary.gates.accuracy.n > 0) && <Gate header={header} summary={summary} running={running} />}
      <Errors errors={summary.errors} />
      <PartialDefinitions tools={header.toolset.partial ?? []} />

      {tried.length > 0 && (
        <section aria-label="Tools">
          <h2>Tools, worst first</h2>
          <ToolRows tools={tried} fromSchema={false} onOpen={onOpen} />
          {!running && untried.length > 0 && (
            <details class="muted">
              <summary>{count(untried.length, 'other tool')} not tried in this run</summary>
              {untried.map(({ name }) => name).join(', ')}
            </details>
          )}
        </section>
      )}
      {derived.size > 0 && (
        <section aria-label="Cases derived from the schema">
          <h2>Cases derived from the schema</h2>
          <p class="muted">
            These spell out the call, so they are easier than real requests and never count for the gate.
          </p>
          <ToolRows tools={summary.schemaTools} fromSchema onOpen={onOpen} />
        </section>
      )}
      {tried.length + derived.size > 0 && <Legend tools={[...tried, ...summary.schemaTools]} />}

      {summary.format.length > 0 && (
        <section aria-label="Format changes">
          <h2>Format changes</h2>
          <p class="muted">The change in pass rate when the definitions look different but mean the same.</p>
          <ul class="rows">
            {summary.format
              .toSorted((a, b) => a.variant.localeCompare(b.variant))
              .map((change) => (
                <FormatRow key={change.variant} change={change} onOpen={onOpen} />
              ))}
          </ul>
        </section>
      )}

      <footer class="muted">
        {header.notRun.map(({ probe, variant, reason }) => (
          <p>
            Not run: {variant ?? probe}. <Sentence text={reason} />
          </p>
        ))}
        <p>
          {count(header.cases.length, 'case')} from{' '}
          <button class="link" onClick={() => host.send({ type: 'openCases' })}>
            {header.caseFile}
          </button>
          {drafted > 0 && `, ${drafted} of them drafted by a model and not yet accepted`}.
        </p>
        <p>
          {count(run.trials.length, 'trial')}
          {tokens > 0 && ` · ${count(tokens, 'token')}`} ·{' '}
          {new Date(header.startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
        </p>
      </footer>
    </>
  );
}

const GATE_LABELS = { passed: '✓ Gate passed', failed: '✕ Gate failed', 'not-run': 'Gate not run' };

function Gate({ header, summary, running }: { header: RunHeader; summary: Summary; running: boolean }): VNode {
  const gate = summary.gates.accuracy;
  const needed = header.settings.thresholds.accuracy.rate;
  return (
    <section class="gate" aria-label="Accuracy gate">
      <div class="spread">
        <span>
          <span class="figure">{gate.rate === null ? '–' : percent(gate.rate)}</span> accuracy
        </span>
        {running ? (
          <span class="badge">So far</span>
        ) : (
          <span class={`badge ${gate.status}`}>
            {GATE_LABELS[gate.status]}
            {!summary.complete && gate.n > 0 && ', run incomplete'}
          </span>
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
      <p class="muted">{explainAccuracy(gate, header).join(' ')}</p>
    </section>
  );
}

function Errors({ errors }: Pick<Summary, 'errors'>): VNode | null {
  if (errors.length === 0) return null;
  const total = errors.reduce((sum, error) => sum + error.count, 0);
  return (
    <section class="notice" aria-label="Errored trials">
      <b>{count(total, 'trial')} errored</b>
      <p class="muted">No answer could be judged. They are not model failures, and are left out of every rate.</p>
      {errors.map((error) => (
        <details key={error.cause}>
          <summary>
            {CAUSE_TITLES[error.cause]}: {error.count}
          </summary>
          <Sentence text={error.message} />
        </details>
      ))}
    </section>
  );
}

function PartialDefinitions({ tools }: { tools: string[] }): VNode | null {
  if (tools.length === 0) return null;
  return (
    <section class="notice" aria-label="Partial definitions">
      <details>
        <summary>
          <b>{count(tools.length, 'partial definition')}</b>
        </summary>
        {tools.join(', ')}
      </details>
      <p class="muted">
        The model saw only what could be read from the source. For exact results, run on the tools’ MCP server.
      </p>
    </section>
  );
}

function ToolRows({ tools, fromSchema, onOpen }: { tools: ToolSummary[]; fromSchema: boolean; onOpen: Open }): VNode {
  return (
    <ul class="rows">
      {tools.map((tool) => {
        const scope: Scope = { type: 'tool', name: tool.name, fromSchema };
        return (
          <li key={tool.name}>
            <button id={scopeId(scope)} class="row" onClick={() => onOpen(scope)}>
              <span class="spread">
                <span class="name">{tool.name}</span>
                <b class="number">{tool.rate === null ? '–' : percent(tool.rate)}</b>
              </span>
              <StackedBar tool={tool} />
              <span class="facts">
                {tool.passed > 0 && <Kind kind="passed" count={tool.passed} />}
                {kindsIn([tool]).map((kind) => (
                  <Kind key={kind} kind={kind} count={tool.failures[kind]} />
                ))}
                {tool.errored > 0 && <span>{tool.errored} errored</span>}
                <span class="sample" title="The cases judged, and the 95% interval of the pass rate">
                  {count(tool.n, 'case')}
                  {tool.interval && ` · ${percentRange(tool.interval)}`}
                </span>
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}

function FormatRow({ change: { variant, drop, change }, onOpen }: { change: FormatChange; onOpen: Open }): VNode {
  const scope: Scope = { type: 'format', variant };
  const words = drop && changeInPoints(drop);
  return (
    <li>
      <button id={scopeId(scope)} class="row" title={explainChange(variant)} onClick={() => onOpen(scope)}>
        <span class="spread">
          <span class="name">{variant}</span>
          <b class="number">{words?.change ?? '–'}</b>
        </span>
        {drop && words && (
          <>
            <IntervalPlot
              scale={[-1, 1]}
              value={-drop.mean}
              interval={[-drop.interval[1], -drop.interval[0]]}
              mark={0}
            />
            <span class="facts">
              <span>
                {
                  { worse: 'A clear drop', better: 'A clear gain', inconclusive: 'No clear change' }[
                    change?.outcome ?? 'inconclusive'
                  ]
                }
              </span>
              <span class="sample" title="The cases judged both ways, and the 95% interval of the change">
                {count(drop.n, 'case')} · {words.range}
              </span>
            </span>
          </>
        )}
      </button>
    </li>
  );
}
