import { figure } from '../../../../base/text';
import { AS_WRITTEN, filterOfCell, RATED } from '../../filter';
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
  unheaded,
} from '../cells';
import type { Row, Section } from '../section';
import { given, namesOf, quotedName, type Text } from '../text';
import { NO_CALL_WORDS } from '../wording';

export const MAX_TOOLS = 30;
const MAX_ROWS = 5;

function toolRows(summaries: readonly ToolSummary[], fromSchema: boolean): Row[] {
  return summaries.map((tool) => ({
    cells: [nameCell('tool', quotedName(tool.name)), ...rateCells(tool), resultsCell(tool)],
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
      notes: given(!isRunning && untried.length > 0 && ['No trials: ', namesOf(untried), '.']),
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
