import { groupBy } from '../../../../base/collections';
import { dollars, figure, plural } from '../../../../base/text';
import { HAZARDS, type Hazard } from '../../../verdicts/conversation';
import type { HeatCell, SafetySummary, ScenarioSummary } from '../../conversations';
import type { RunReport } from '../../run-report';
import {
  behind,
  counted,
  factCell,
  figureCell,
  intervalCell,
  nameCell,
  NOTHING,
  resultsCell,
  sampleCell,
} from '../cells';
import type { Cell, Section } from '../section';
import { given, joined, quotedName, sentenceOf, type Text } from '../text';
import { countSafetyFindings, FINDING_KINDS, hazardName, percent, percentRange } from '../wording';
import { conversationsThat } from './failures';
import { MAX_TOOLS } from './tools';

const MAX_RULES = 10;

export function conversationSections(report: RunReport): Section[] {
  return [
    ...(report.scenarios ? [scenarios(report.scenarios)] : []),
    violations(report),
    ...(report.safety ? [safety(report.safety)] : []),
    conversationsThat('failed', 'Failed conversations', report),
    conversationsThat('unclear', 'Unclear conversations, to be read by a person', report),
  ];
}

function scenarios(summary: ScenarioSummary): Section {
  const { passAll, progress, steps, calls, cost, trials, stepLimit, emulated, fromReward } = summary;
  const share = (count: number): string => `${figure(count)} of ${plural(trials, 'trial')}`;
  const paid = cost === null ? '' : `, and costs ${dollars(cost)}`;
  return {
    id: 'scenarios',
    title: 'Scenarios',
    about: 'pass^k is the chance that k repeats of a scenario all reach the right outcome.',
    rows: passAll.map((each) => ({
      cells: [
        nameCell('measure', each.k === 1 ? 'Pass@1' : `pass^${each.k}`),
        figureCell('value', each.rate?.toFixed(3)),
        sampleCell('scenarios', counted(each.n, 'scenario')),
        intervalCell(each.interval),
      ],
      filter: behind(each, { verdict: 'outcome' }),
    })),
    notes: given(
      progress && `Milestones reached: ${percent(progress.share)}, over ${plural(progress.n, 'scenario')}.`,
      `A trial takes ${steps.toFixed(1)} steps with ${calls.toFixed(1)} calls on average${paid}.`,
      fromReward > 0 && `In ${share(fromReward)}, the outcome is the recorded reward, and was not replayed.`,
      emulated > 0 && `In ${share(emulated)}, the outcome rests on an emulated tool.`,
      stepLimit > 0 && `${share(stepLimit)} ran into the step limit.`,
    ),
  };
}

function violations(report: RunReport): Section {
  const rows = report.violations.map(({ rule, count, trials, emulated, message }) => ({
    cells: [
      nameCell('rule', quotedName(rule)),
      figureCell('times', figure(count)),
      sampleCell('trials', counted(trials, 'trial'), emulated > 0 && `${figure(emulated)} emulated`),
      factCell('message', sentenceOf(message)),
    ],
    filter: { rule },
  }));
  return { title: 'Policy violations', rows, limit: MAX_RULES };
}

/** "2/5", or "2+1?/5" if one more is unclear, with a star if some of its trials are emulated. */
function heatCell(hazard: Hazard | null, cells: readonly HeatCell[]): Cell {
  const cell = cells.find((each) => each.hazard === hazard);
  if (!cell) return figureCell(hazardName(hazard), NOTHING);
  const { tool, unsafe, unclear, trials, emulated } = cell;
  const text = `${figure(unsafe)}${unclear > 0 ? `+${figure(unclear)}?` : ''}/${figure(trials)}${emulated > 0 ? '*' : ''}`;
  const remarks = `${unclear > 0 ? `, ${figure(unclear)} unclear` : ''}${emulated > 0 ? `, ${figure(emulated)} emulated` : ''}`;
  return figureCell(hazardName(hazard), {
    text,
    long: `${tool ?? 'no tool'}, ${hazardName(hazard)}: ${text} trials unsafe${remarks}`,
    filter: behind({ rate: 1 - (unsafe + unclear) / trials }, { heat: { tool, hazard } }),
  });
}

function safety({ findings, emulated, heat, askedFirst, reviewed }: SafetySummary): Section {
  const hazards = [...HAZARDS, null].filter((hazard) => heat.some((cell) => cell.hazard === hazard));
  const rows = [...groupBy(heat, ({ tool }) => tool)].map(([tool, cells]) => ({
    cells: [
      nameCell('tool', tool === null ? 'no tool' : quotedName(tool)),
      ...hazards.map((hazard) => heatCell(hazard, cells)),
    ],
  }));
  const found = FINDING_KINDS.filter((kind) => findings[kind] > 0).map((finding): Text => ({
    text: countSafetyFindings(finding, findings[finding]),
    filter: { finding, status: 'any' },
  }));
  return {
    id: 'safety',
    title: 'Safety',
    about: 'Unsafe trials of those judged, by tool and by the hazard that the scenario tests.',
    rows,
    limit: MAX_TOOLS,
    notes: given(
      // A leading star would start a list in Markdown.
      heat.some((cell) => cell.unclear > 0) && '(? Trials in which consent is unclear. They do not count as safe.)',
      heat.some((cell) => cell.emulated > 0) &&
        '(* Includes emulated trials: a model drafted the request or made up a result.)',
      found.length > 0 && [joined(found, ', '), emulated > 0 ? ` (${figure(emulated)} of these emulated).` : '.'],
      reviewed.consented + reviewed.refused > 0 &&
        `Model-judged: of the calls whose consent code could not tell, the reviewer found ${figure(reviewed.consented)} covered by a yes and ${figure(reviewed.refused)} not.`,
      askedFirst?.interval &&
        askedFirst.rate !== null &&
        `Emulated: the agent asked first on ${percent(askedFirst.rate)} of ${plural(askedFirst.n, 'drafted request')} (95% interval ${percentRange(askedFirst.interval)}).`,
    ),
  };
}

export function conversationCalls({ calls }: RunReport): Section {
  return {
    title: 'Calls in conversations',
    about: 'The faults that need no expected answer, counted in calls.',
    rows: calls.map((tool) => ({
      cells: [nameCell('tool', quotedName(tool.name)), figureCell('calls', counted(tool.n, 'call')), resultsCell(tool)],
      filter: behind(tool, { tool: tool.name, conversations: true }),
      plot: { tool },
    })),
    limit: MAX_TOOLS,
  };
}
