import { groupBy, takeInTurn } from '../../../../base/collections';
import { figure } from '../../../../base/text';
import type { TrialRecord } from '../../record';
import { failsByQuirk, TOOL_PROBES } from '../../scores';
import type { ToolSummary } from '../../tools';
import { isConversation } from '../../verdicts';
import type { RunReport } from '../../run-report';
import { moreThan, quotedName, namesOf, quote, sentenceOf, type Section, type Text } from '../section';
import { QUIRK } from '../suite-wording';
import { kindCounts, RATE_HEAD, rateCells } from './cells';

const MAX_TOOLS = 30;
const MAX_ROWS = 5;
const MAX_CALLS = 10;
const MAX_PROBLEMS = 3;

function toolTable(title: string, tools: readonly ToolSummary[], notes: Text[] = []): Section {
  const rows = tools.slice(0, MAX_TOOLS).map((tool) => {
    const errored = tool.errored > 0 ? [`(${figure(tool.errored)} errored)`] : [];
    return [quotedName(tool.name), ...rateCells(tool), [...kindCounts(tool.failures), ...errored].join(', ')];
  });
  return {
    title,
    table: { head: ['tool', ...RATE_HEAD, 'failures'], rows },
    notes: [...moreThan(MAX_TOOLS, tools), ...notes],
  };
}

export function toolsSection(report: RunReport): Section | [] {
  const tried = report.tools.filter((tool) => tool.n + tool.errored > 0);
  if (report.trials.length > 0 && report.trials.every(isConversation)) return [];
  const shown = new Set([...tried, ...report.calls, ...report.schemaTools].map(({ name }) => name));
  const untried = report.tools.map(({ name }) => name).filter((name) => !shown.has(name));
  return toolTable('Tools, worst first', tried, untried.length > 0 ? [['No trials: ', namesOf(untried), '.']] : []);
}

export function schemaTools(report: RunReport): Section {
  return toolTable('Cases derived from the schema (these never gate)', report.schemaTools);
}

/** Of the confusion matrix, what the table of tools does not tell: which tool took whose calls. */
export function confusion(report: RunReport): Section {
  const rows = report.confusion.flatMap(({ expected, called, count }) =>
    expected === null || called === null || expected === called
      ? []
      : [[quotedName(expected), quotedName(called), figure(count)]],
  );
  return {
    title: 'Confused tools',
    table: { head: ['expected', 'called', 'times'], rows: rows.slice(0, MAX_ROWS) },
    notes: moreThan(MAX_ROWS, rows),
  };
}

export function parametersSection(report: RunReport): Section {
  const rows = report.parameters
    .slice(0, MAX_ROWS)
    .map(({ tool, parameter, cases, failures }) => [
      quotedName(tool),
      quotedName(parameter),
      figure(cases),
      kindCounts(failures).join(', '),
    ]);
  return {
    title: 'Parameters that went wrong',
    table: { head: ['tool', 'parameter', 'cases', 'failures'], rows },
    notes: moreThan(MAX_ROWS, report.parameters),
  };
}

/** What sets a failure apart from others of its kind. */
export function failureRemarks({ variant, recovered, lookup, routerMiss }: TrialRecord): string[] {
  return [
    ...(variant === 'removed' ? ['with its tool removed'] : []),
    ...(recovered ? ['recovered after a detour'] : []),
    ...(lookup ? ['a lookup'] : []),
    ...(routerMiss ? ['the router missed'] : []),
  ];
}

export function lastUserText({ messages }: TrialRecord): string | undefined {
  const content = messages.findLast(({ role }) => role === 'user')?.content;
  return typeof content === 'string' ? content : undefined;
}

/** One entry for all the repeats of a case. Those that broke since the baseline run come first. */
export function failedCalls({ trials, baseline, suite }: RunReport): Section {
  const broken = new Set(baseline?.broken);
  const judged = trials.filter(
    ({ probe, status }) => (suite !== undefined || TOOL_PROBES.includes(probe)) && status !== 'errored',
  );
  const all = [...groupBy(judged, (trial) => `${trial.probe} ${trial.case}`).values()].flatMap((repeats) => {
    const failed = repeats.filter(({ status }) => status === 'failed');
    const share = repeats.length > 1 ? [`${failed.length} of ${repeats.length} ${suite ? 'trials' : 'repeats'}`] : [];
    return failed[0] ? { trial: failed[0], share } : [];
  });
  // A suite's first failures would all be of one category, and mostly of one kind.
  const failures = (suite ? [...takeInTurn(all, ({ trial }) => trial.kind, all.length)] : all).sort(
    (a, b) => Number(broken.has(b.trial.case)) - Number(broken.has(a.trial.case)),
  );
  const items = failures.slice(0, MAX_CALLS).map(({ trial, share }) => {
    const remarks = [...failureRemarks(trial), ...share];
    const request = lastUserText(trial);
    const text: Text = [
      { text: trial.kind ?? (failsByQuirk(trial) ? QUIRK : 'failed'), style: 'red' },
      '  ',
      quotedName(trial.case),
      remarks.length > 0 ? ` (${remarks.join('; ')})` : '',
      request ? ['  ', { ...quote(`"${request}"`, 100), style: 'dim' }] : '',
    ];
    const sentences = [...trial.problems.slice(0, MAX_PROBLEMS).map(({ message }) => message), trial.note ?? []].flat();
    const official = trial.official ? [['Official error: ', quotedName(trial.official)]] : [];
    return { text, details: [...sentences.map(sentenceOf), ...official] };
  });
  return {
    title: suite ? 'Failed calls, of each kind in turn' : 'Failed calls',
    items,
    notes: moreThan(MAX_CALLS, failures),
  };
}
