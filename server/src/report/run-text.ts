import { listOf, plural, truncate } from '../base/text';
import type { Run, TrialRecord } from '../run/record';
import { summarize, TOOL_PROBES, type Summary, type ToolSummary } from '../run/summary';
import { FAILURE_KINDS } from '../score/verdict';
import { columns, printable, type Paint } from './terminal';
import { changeInPoints, explainAccuracy, percent, percentRange } from './wording';

const MAX_FAILURES_SHOWN = 10;

function toolTable(tools: readonly ToolSummary[]): string[] {
  const rows = tools.map(({ name, rate, n, interval, failures, errored }) => [
    printable(name),
    rate === null ? '-' : percent(rate),
    String(n),
    interval ? percentRange(interval) : '-',
    [
      ...FAILURE_KINDS.filter((kind) => failures[kind] > 0).map((kind) => `${failures[kind]} ${kind}`),
      ...(errored > 0 ? [`(${errored} errored)`] : []),
    ].join(', '),
  ]);
  return rows.length > 0 ? columns([['tool', 'pass', 'cases', '95% interval', 'failures'], ...rows]) : [];
}

function toolLines({ tools, schemaTools }: Summary): string[] {
  const wasTried = (tool: ToolSummary): boolean => tool.n + tool.errored > 0;
  const untried = tools.filter((tool) => !wasTried(tool) && !schemaTools.some(({ name }) => name === tool.name));
  return [
    ...toolTable(tools.filter(wasTried)),
    ...(untried.length > 0 ? [`  No trials: ${printable(listOf(untried.map((tool) => tool.name)))}.`] : []),
  ];
}

function formatLines({ format }: Summary): string[] {
  return columns(
    format.map(({ variant, drop }) => {
      if (!drop) return [printable(variant), 'nothing judged'];
      const { change, range } = changeInPoints(drop);
      return [printable(variant), change, `(${range}, ${plural(drop.n, 'case')})`];
    }),
  );
}

function failureLines(trials: readonly TrialRecord[], paint: Paint): string[] {
  const failed = trials.filter((trial) => trial.status === 'failed' && TOOL_PROBES.includes(trial.probe));
  const lines = failed.slice(0, MAX_FAILURES_SHOWN).flatMap((trial) => {
    const request = trial.messages.findLast((message) => message.role === 'user')?.content;
    return [
      `  ${paint('red', trial.kind ?? 'failed')}  ${printable(trial.case)}${typeof request === 'string' ? paint('dim', `  "${printable(truncate(request, 100))}"`) : ''}`,
      ...trial.problems.slice(0, 3).map((problem) => `    ${printable(problem.message)}`),
    ];
  });
  const hidden = failed.length - MAX_FAILURES_SHOWN;
  return hidden > 0 ? [...lines, `  And ${hidden} more; --format json lists them all.`] : lines;
}

function textOf(run: Run, paint: Paint): string {
  const { header, trials } = run;
  const summary = summarize(run);
  const { counts, gates, errors, usage } = summary;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ['', paint('bold', title), ...lines] : [];
  const { status } = gates.accuracy;
  const tokens = usage.input + usage.output;
  return [
    paint('bold', printable(`${header.toolset.name} on ${header.model}`)),
    `${trials.length < header.planned ? `Incomplete, ${trials.length} of ` : ''}${plural(header.planned, 'trial')}: ${counts.passed} passed, ${counts.failed} failed, ${counts.errored} errored.${tokens > 0 ? ` ${plural(tokens, 'token')}.` : ''}`,
    ...(header.toolset.partial
      ? [printable(`Read only in part from the source: ${listOf(header.toolset.partial)}.`)]
      : []),
    ...section('Tools', toolLines(summary)),
    ...section('Cases derived from the schema (these never gate)', toolTable(summary.schemaTools)),
    ...section('Change in pass rate under each format change (95% interval)', formatLines(summary)),
    ...section(
      'Not run',
      header.notRun.map(({ probe, variant, reason }) => printable(`  ${variant ?? probe}: ${reason}.`)),
    ),
    ...section('Failed calls', failureLines(trials, paint)),
    ...section(
      'Errored trials (left out of every rate)',
      errors.map(({ cause, count, message }) => printable(`  ${count} ${cause}: ${message}`)),
    ),
    '',
    `${paint('bold', 'Accuracy gate:')} ${paint(({ passed: 'green', failed: 'red', 'not-run': 'yellow' } as const)[status], status.replace('-', ' '))}${summary.complete ? '' : ', on an incomplete run'}`,
    ...explainAccuracy(gates.accuracy, header).map((sentence) => `  ${sentence}`),
  ].join('\n');
}

export function runText(runs: readonly Run[], paint: Paint): string {
  return runs.map((run) => textOf(run, paint)).join('\n\n');
}
