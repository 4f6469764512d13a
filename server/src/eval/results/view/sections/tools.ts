import { figure } from '../../../../base/text';
import { AS_WRITTEN, filterOfCell, filterOfTriedFirst, filterOfUnasked, RATED } from '../../filter';
import type { RunReport } from '../../run-report';
import { SKILLS } from '../../skills';
import type { ToolSummary } from '../../tools';
import { isConversation } from '../../verdicts';
import {
  behind,
  counted,
  factCell,
  figureCell,
  kindCounts,
  nameCell,
  rateCells,
  resultsCell,
  sampleCell,
  unheaded,
} from '../cells';
import type { Cell, Row, Section } from '../section';
import { given, namesOf, quote, quotedName, type Text } from '../text';
import { NO_CALL_WORDS, percent, percentRange } from '../wording';

export const MAX_TOOLS = 30;
const MAX_ROWS = 5;

function firstTryCells({ firstTry }: ToolSummary): Cell[] {
  if (!firstTry) return [];
  const { rate, interval } = firstTry;
  return [
    sampleCell(
      'first try',
      rate !== null && interval && [unheaded('first try '), `${percent(rate)} (${percentRange(interval)})`],
    ),
  ];
}

function toolRows(summaries: readonly ToolSummary[], fromSchema: boolean): Row[] {
  return summaries.map((tool) => ({
    cells: [nameCell('tool', quotedName(tool.name)), ...rateCells(tool), ...firstTryCells(tool), resultsCell(tool)],
    filter: behind(tool, { tool: tool.name, probe: AS_WRITTEN, fromSchema }),
    plot: { tool },
  }));
}

export function toolSections(report: RunReport): Section[] {
  const { trials, calls, schemaTools, isRunning } = report;
  if (trials.length > 0 && trials.every(isConversation)) return [];
  const tried = report.tools.filter((tool) => tool.n + tool.errored > 0);
  const shown = new Set([...tried, ...calls, ...schemaTools].map(({ name }) => name));
  const untried = report.tools.map(({ name }) => name).filter((name) => !shown.has(name));
  return [
    {
      id: 'tools',
      title: 'Tools, worst first',
      label: 'Tools',
      rows: toolRows(tried, false),
      limit: MAX_TOOLS,
      notes: given(
        !isRunning &&
          untried.length > 0 && [
            report.disputed.length > 0 ? 'No trials that count: ' : 'No trials: ',
            namesOf(untried),
            '.',
          ],
      ),
    },
    {
      id: 'tools',
      title: 'Cases derived from the schema',
      about: 'These spell out the call, so they are easier than real requests and never count for the gate.',
      rows: toolRows(schemaTools, true),
      limit: MAX_TOOLS,
    },
  ];
}

const SKILL_WORDS = {
  select: ['Select', 'Calls the right tools'],
  fill: ['Fill', 'Gets arguments right'],
  stop: ['Stop', 'Holds back rightly'],
  use: ['Use', 'Builds on tool results'],
};

export function skills({ skills: rates }: RunReport): Section | [] {
  if (SKILLS.every((skill) => rates[skill].n === 0)) return [];
  const rows = SKILLS.map((skill) => {
    const [[name, meaning], rate] = [SKILL_WORDS[skill], rates[skill]];
    return {
      cells: [nameCell('skill', name), ...rateCells(rate), factCell('meaning', meaning)],
      filter: rate.n > 0 ? behind(rate, { ...RATED, skill }) : undefined,
      plot: { rate },
    };
  });
  return { id: 'skills', title: 'Skills', rows };
}

const choiceOf = (tool: string | null): Text => (tool === null ? NO_CALL_WORDS : quotedName(tool));

export function confusion(report: RunReport): Section {
  // Two tools that are mixed up come before a missing or an unwanted call, which other sections show too.
  const rows = report.confusion
    .filter(({ expected, called }) => expected !== called)
    .sort((a, b) => Number(!a.expected || !a.called) - Number(!b.expected || !b.called))
    .map((cell) => ({
      cells: [
        nameCell('called', choiceOf(cell.called)),
        nameCell('instead of', [unheaded('instead of '), choiceOf(cell.expected)]),
        figureCell('times', figure(cell.count)),
      ],
      filter: filterOfCell(cell),
    }));
  return { id: 'confusion', title: 'Confused tools', rows, limit: MAX_ROWS };
}

export function triedFirst(report: RunReport): Section {
  const rows = report.triedFirst.map((each) => ({
    cells: [
      nameCell('tried first', quotedName(each.called)),
      nameCell('before', [unheaded('before '), quotedName(each.expected)]),
      figureCell('times', `${figure(each.count)} of ${figure(each.outOf)}`),
    ],
    filter: filterOfTriedFirst(each),
  }));
  const about =
    'The agent reached for a sibling before the right tool. That fails no trial, and costs time and tokens.';
  return { title: 'Tools tried first', about, rows, limit: MAX_ROWS };
}

export function unaskedArguments({ unasked }: RunReport): Section {
  const rows = unasked.map((each) => ({
    cells: [
      nameCell('tool', quotedName(each.tool)),
      nameCell('parameter', quotedName(each.parameter)),
      figureCell('times', `${figure(each.count)} of ${figure(each.outOf)}`),
      factCell(
        'such as',
        each.example !== undefined && [unheaded('such as '), quote(JSON.stringify(each.example), 60)],
      ),
    ],
    filter: filterOfUnasked(each),
  }));
  const about =
    'Valid, and not listed by the case, so no failure. To forbid one, give the expected call a free list without it.';
  return { title: 'Unasked arguments', about, rows, limit: MAX_TOOLS };
}

export function parameters(report: RunReport): Section {
  const rows = report.parameters.map(({ tool, parameter, cases, failures }) => ({
    cells: [
      nameCell('tool', quotedName(tool)),
      nameCell('parameter', quotedName(parameter)),
      figureCell('cases', counted(cases, 'case')),
      factCell('failures', ...kindCounts(failures)),
    ],
    filter: { ...RATED, tool, parameter },
  }));
  return { title: 'Parameters that went wrong', rows, limit: MAX_ROWS };
}
