import { figure, plural } from '../../../../base/text';
import { CASE_GROUPS, outcomeOf, type Comparison } from '../../compare';
import type { RunReport } from '../../run-report';
import type { Section } from '../section';
import { given, moreThan, namesOf, quotedName, type Text } from '../text';
import { describeChange, explainComparison, gainInPoints, LAPSE_WORDS, modelLabel, verdictSpan } from '../wording';
import { gateSection, type GateSection } from './gates';

const MAX_RENAMES = 8;

export const RULES_CHANGED =
  'One run was judged by older rules, so both are scored only on what those could see, which is the whole answer in one reply after any look-ups: record a new baseline.';

export const LIVE_CHANGED =
  'The runs differ in their use of a live server, so cases that it may have decided are left out: to judge an edit on those, run both the same way.';

/** The cases that pair in neither direction, each list with its reason. */
export const leftOutOf = ({ edited, unpaired, disputed, incomparable, swayed }: Comparison): [string, string[]][] => [
  ['the case was edited', edited],
  ['only one run judged it', unpaired],
  ['the case is disputed', disputed],
  ['only the rules set the runs apart', incomparable],
  ['the live server may have decided it', swayed],
];

export function regression(report: RunReport): GateSection[] {
  const { baseline, gates, header } = report;
  if (!baseline || !gates.regression) return [];
  const { against, change, tooFewPairs, fixed, broken, lapses } = baseline;
  const outcome = outcomeOf(baseline);
  const run: Text = [
    'the baseline run of ',
    { ...quotedName(against.startedAt.slice(0, 10)), time: against.startedAt },
    modelLabel(against) === modelLabel(header) ? '' : [' on ', quotedName(modelLabel(against))],
  ];
  const unpaired = change ? 'Too few cases pair' : 'No case pairs';
  const moved =
    change && !tooFewPairs ? { figure: gainInPoints(change).change, plot: { change } } : { figure: unpaired };
  const lapsed = new Set(lapses.map(({ id }) => id)).size;
  const section: Partial<Section> = {
    id: 'regression',
    label: 'Against the baseline',
    // A lapse decides, whatever became of the pass rate.
    headline: lapses.length > 0 ? { figure: plural(lapses.length, 'new lapse') } : moved,
    items: comparisonLines(baseline, report, ['Broken', 'Fixed']).map((text) => ({ text })),
  };
  const lines = given(
    outcome ? ['Against ', run, ': ', verdictSpan(outcome), '.'] : [unpaired, ' with ', run, '.'],
    `${plural(fixed.length, 'case')} fixed, ${figure(broken.length)} broken.`,
    lapsed > 0 && `A new lapse of policy or safety in ${plural(lapsed, 'scenario')}.`,
  );
  return [{ ...gateSection('regression', gates.regression.status, lines, report), ...section }];
}

export function comparisonLines(comparison: Comparison, { noise }: RunReport, [lost, won]: [string, string]): Text[] {
  const { change, broken, fixed, renamed, tools, agentChanged, scenariosChanged } = comparison;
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
    ...leftOutOf(comparison).map(([reason, ids]): [string, string[]] => [`Left out, as ${reason}`, ids]),
  ];
  const others = CASE_GROUPS.flatMap((group) => {
    const own = comparison[group];
    return own && group !== change?.on
      ? [[describeChange(own, group), ' That is ', verdictSpan(own.outcome), '.']]
      : [];
  });
  return [
    ...(comparison.rulesChanged ? [RULES_CHANGED] : []),
    ...(comparison.liveChanged ? [LIVE_CHANGED] : []),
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
    ...(comparison.instructionsChanged ? ["The server's instructions changed."] : []),
    ...(scenariosChanged ? ['The scenario file changed, so its state, behaviours or policy may differ.'] : []),
  ];
}
