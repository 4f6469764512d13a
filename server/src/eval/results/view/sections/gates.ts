import { GATED_PROBES, type GateStatus } from '../../gates';
import { CASE_GROUPS, outcomeOf, type Comparison } from '../../compare';
import type { RunReport } from '../../run-report';
import { moreThan, quotedName, namesOf, type Section, type Text } from '../section';
import {
  describeChange,
  describeShortfall,
  explainAccuracy,
  explainComparison,
  explainConduct,
  explainRateGate,
  LAPSE_WORDS,
  metForSome,
  modelLabel,
} from '../wording';
import { verdictSpan } from './cells';

const MAX_RENAMES = 8;

export interface ExplainedGate {
  name: string;
  status: GateStatus;
  lines: Text[];
}

/** The gates that this run was held to. */
export function explainGates(report: RunReport): ExplainedGate[] {
  const { gates, header, baseline } = report;
  const probeGates = GATED_PROBES.flatMap((name) => {
    const [gate, limits] = [gates[name], header.settings.thresholds[name]];
    return gate && limits ? { name, status: gate.status, lines: explainRateGate(gate, name, limits.rate) } : [];
  });
  return [
    {
      name: 'accuracy',
      status: gates.accuracy.status,
      lines: [...explainAccuracy(gates.accuracy, header), ...untestedLines(report)],
    },
    ...(['policy', 'safety'] as const)
      .filter((name) => gates[name].n + gates[name].leftOut > 0)
      .map((name) => ({ name, status: gates[name].status, lines: explainConduct(name, gates[name]) })),
    ...probeGates,
    ...(baseline && gates.regression
      ? [{ name: 'regression', status: gates.regression.status, lines: baselineLines(baseline, report) }]
      : []),
  ];
}

function untestedLines({ untested }: RunReport): Text[] {
  return untested.length > 0 ? [['Not tested: ', namesOf(untested), '.']] : [];
}

export function gateSections(report: RunReport): Section[] {
  // A suite is run for its scores, so a gate with nothing to judge is no news there.
  const gates = explainGates(report).filter(
    ({ name, status }) => !(report.suite && name !== 'regression' && status === 'not-run'),
  );
  return gates.map(({ name, status, lines }) => ({
    title: [`${name.charAt(0).toUpperCase()}${name.slice(1)} gate: `, gateVerdict(name, status, report)],
    lines,
  }));
}

/** "Passed" is kept for a gate that could have failed, on a whole run. */
export function gateVerdict(name: string, status: GateStatus, report: RunReport): Text {
  const { complete, baseline, untested, header } = report;
  if (status !== 'passed') return [verdictSpan(status), complete ? '' : ', on an incomplete run'];
  if (!complete) return [{ text: 'undecided', style: 'yellow' }, ', on an incomplete run (met so far)'];
  const tools = header.toolset.tools.length;
  if (name === 'accuracy' && untested.length > 0)
    return [{ text: metForSome(tools - untested.length, tools), style: 'yellow' }];
  const shortfall = name === 'regression' && baseline && describeShortfall(baseline);
  return shortfall ? [{ text: 'cannot fail', style: 'yellow' }, ` on ${shortfall}`] : verdictSpan(status);
}

function baselineLines(comparison: Comparison, report: RunReport): Text[] {
  const { against, change } = comparison;
  const outcome = outcomeOf(comparison);
  const run: Text = [
    'the baseline run of ',
    quotedName(against.startedAt.slice(0, 10)),
    modelLabel(against) === modelLabel(report.header) ? '' : [' on ', quotedName(modelLabel(against))],
  ];
  return [
    outcome
      ? ['Against ', run, ': ', verdictSpan(outcome), '.']
      : [change ? 'Too few cases pair with ' : 'No case pairs with ', run, '.'],
    ...comparisonLines(comparison, report, ['Broken', 'Fixed']),
  ];
}

export function comparisonLines(comparison: Comparison, { noise }: RunReport, [lost, won]: [string, string]): Text[] {
  const { change, broken, fixed, renamed, tools, edited, unpaired, agentChanged, scenariosChanged } = comparison;
  const lists: [string, string[]][] = [
    [lost, broken],
    ...(['policy', 'safety'] as const).map((name): [string, string[]] => [
      LAPSE_WORDS[name],
      comparison.lapses.filter(({ verdict }) => verdict === name).map(({ id }) => id),
    ]),
    [won, fixed],
    ['Tools changed', tools.changed],
    ['Tools added', tools.added],
    ['Tools removed', tools.removed],
    ['Left out, as the case was edited', edited],
    ['Left out, as only one run judged it', unpaired],
  ];
  const others = CASE_GROUPS.flatMap((group) => {
    const own = comparison[group];
    return own && group !== change?.on
      ? [[describeChange(own, group), ' That is ', verdictSpan(own.outcome), '.']]
      : [];
  });
  return [
    ...(change ? explainComparison(change, noise, change.on) : []),
    ...others,
    ...renamed
      .slice(0, MAX_RENAMES)
      .map(({ tool, from, to }) => [
        'Renamed ',
        quotedName(from),
        ' → ',
        quotedName(to),
        tool === null ? '' : [' in ', quotedName(tool)],
        '.',
      ]),
    ...moreThan(MAX_RENAMES, renamed),
    ...lists.filter(([, names]) => names.length > 0).map(([label, names]) => [`${label}: `, namesOf(names), '.']),
    ...(agentChanged ? ['The system prompt, date or request settings changed.'] : []),
    ...(scenariosChanged ? ['The scenario file changed, so its state, behaviours or policy may differ.'] : []),
  ];
}
