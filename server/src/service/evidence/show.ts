import {
  CodeActionKind,
  DiagnosticSeverity,
  type CodeAction,
  type Command,
  type Diagnostic,
} from 'vscode-languageserver-types';
import { figure, plural } from '../../base/text';
import { toolsOf } from '../../eval/cases/case';
import { COMMANDS, type Selection, type TrialFilter } from '../../protocol';
import { duration, percent, percentRange } from '../../eval/results/view/wording';
import { RATED } from '../../eval/results/filter';
import { isOfServer, LIVE } from '../../eval/results/live/evidence';
import type { Evidence } from '../../eval/results/evidence';
import { isFromLogs } from '../../eval/results/logged';
import { isRemark } from '../../eval/results/remarks';
import { locateParameter } from '../../tools/locate';
import { locationOf } from '../workspace';
import type { Digest } from './digest';
import type { Mark } from './marks';
import type { MeasuredTools } from './measured-tools';

const { Warning, Information, Hint } = DiagnosticSeverity;
const FRESH = { strong: Warning, some: Information, slight: Hint };
const STALE = { strong: Information, some: Hint, slight: Hint };

/** Without its publisher or folder, which a line has no room for. */
function modelOf({ item }: Digest): string {
  return item.model.replace(/(?<=:).*[/\\]/, '');
}

export function statementOf({ evidence, run, onDrafts }: Mark): string {
  // It names the reviewer, and the model under test had no part in it.
  if (evidence.kind === 'ambiguity') return `${evidence.text}.`;
  if (isOfServer(evidence)) return `${evidence.text}. ${evidence.advice}`;
  const drafts = onDrafts ? ' This rests on drafted cases that nobody has accepted.' : '';
  const derived = evidence.filter.fromSchema ? ' This rests on cases derived from the schema.' : '';
  // The failure alone suggests the opposite cure, to forbid null in words.
  const advice = evidence.wantsNull ? ` ${evidence.advice}` : '';
  return `${evidence.text} (${isFromLogs(evidence) ? 'from logs' : modelOf(run)}).${advice}${drafts}${derived}`;
}

export function codeOf(evidence: Evidence): string {
  return `${isOfServer(evidence) ? 'server' : isFromLogs(evidence) ? 'logs' : 'measured'}/${evidence.kind}`;
}

export function diagnosticOfMark(mark: Mark): Diagnostic {
  const { evidence, place, rival, stale } = mark;
  const cure = isFromLogs(evidence) ? 'score newer logs' : 'rerun';
  return {
    source: 'toolgauge',
    code: codeOf(evidence),
    severity: (stale ? STALE : FRESH)[evidence.strength],
    message: stale
      ? `Stale: ${statementOf(mark)} A ${stale} has changed since; ${cure} to measure it again.`
      : statementOf(mark),
    range: place.source.rangeOf(place.span),
    relatedInformation: rival && [
      { location: locationOf(locateParameter(rival)), message: `The definition of ${rival.spec.name}` },
    ],
  };
}

function showCalls(title: string, { item: { file } }: Digest, filter: TrialFilter): Command {
  return { title, command: COMMANDS.showCalls, arguments: [{ file, filter }] };
}

function action(command: Command, marks: readonly Mark[]): CodeAction {
  return { title: command.title, kind: CodeActionKind.QuickFix, diagnostics: marks.map(diagnosticOfMark), command };
}

function nounFor(evidence: Evidence): string {
  if (isOfServer(evidence)) return 'trial';
  if (isFromLogs(evidence)) return 'logged conversation';
  return isRemark(evidence) ? 'call' : 'failed call';
}

export function showCallsAction(mark: Mark): CodeAction {
  const { count, kind, called, tool, filter } = mark.evidence;
  const what = kind === 'wrong-tool' ? `${called ?? ''} instead of ${tool ?? ''}` : kind;
  const noun = nounFor(mark.evidence);
  return action(showCalls(`Show ${plural(count, noun)} (${what})`, mark.run, filter), [mark]);
}

export function improveAction(tool: string, { item: { file } }: Digest, marks: readonly Mark[]): CodeAction {
  const title = `Improve ${tool} from its failures…`;
  return action({ title, command: COMMANDS.improve, arguments: [{ file, tool }] }, marks);
}

export function rerunAction(selection: Selection, marks: readonly Mark[]): CodeAction {
  const { tool } = selection;
  const [title, command] =
    tool === undefined
      ? ['Benchmark the toolset again', COMMANDS.benchmark]
      : [`Probe ${tool} again`, COMMANDS.probeTool];
  return action({ title, command, arguments: [selection] }, marks);
}

export function scoreLogsAction(selection: Selection, marks: readonly Mark[]): CodeAction {
  return action({ title: 'Score newer logs…', command: COMMANDS.scoreLogs, arguments: [selection] }, marks);
}

/** The size and latency of a tool's live results, as a lens that opens its calls. */
export function servedCommand({ ofProbes, hasChanged }: MeasuredTools, tool: string): Command | undefined {
  const run = ofProbes.find((each) => each.probe === LIVE && each.tool === tool)?.run;
  const own = run?.served.get(tool);
  if (!run || !own) return undefined;
  const { calls, tokens, latencyMs } = own;
  const title = [
    plural(calls, 'live call'),
    ...(tokens ? [`median ${plural(tokens.median, 'token')}, largest ${figure(tokens.max)}`] : []),
    `median ${duration(latencyMs.median)}, p95 ${duration(latencyMs.p95)}`,
    ...(hasChanged(tool, run) ? ['stale'] : []),
  ].join(' · ');
  return showCalls(title, run, { status: 'any', served: { tool } });
}

/** A tool's rate, as a lens that opens its calls. */
export function rateCommand({ runs, changed, hasChanged }: MeasuredTools, tool: string): Command | undefined {
  const run = runs.get(tool);
  const own = run?.rates.get(tool);
  if (!run || !own || own.rate === null || own.interval === null) return undefined;
  const { rate, interval, n, failed, fromSchema, firstTry } = own;
  const atOnce = firstTry?.rate ?? rate;
  const isStale =
    hasChanged(tool, run) || run.cases.some((each) => changed.get(run)?.has(each.id) && toolsOf(each).includes(tool));
  const title = [
    `${percent(rate)} of ${plural(n, fromSchema ? 'schema case' : 'case')} passed (${percentRange(interval)})`,
    ...(atOnce < rate ? [`${percent(atOnce)} at the first try`] : []),
    modelOf(run),
    ...(isStale ? ['stale'] : []),
  ].join(' · ');
  return showCalls(title, run, { ...RATED, tool, fromSchema, ...(failed === 0 && { status: 'any' }) });
}
