import { figure } from '../../../../base/text';
import type { TrialFilter } from '../../filter';
import { GATED_PROBES, type GateStatus, type RateGate } from '../../gates';
import type { RunReport } from '../../run-report';
import { behind } from '../cells';
import { describeFirstTry, explainAccuracy, explainCases, explainConduct, explainRateGate } from '../gate-wording';
import type { Section } from '../section';
import { POOLED, runTitle } from '../suite-wording';
import { given, namesOf, type Text } from '../text';
import { describeShortfall, metForSome, percent, verdictSpan } from '../wording';

export interface GateSection extends Section {
  name: string;
  status: GateStatus;
}

export function gateSection(name: string, status: GateStatus, lines: Text[], report: RunReport): GateSection {
  const title = `${name.charAt(0).toUpperCase()}${name.slice(1)} gate`;
  return { name, status, title, verdict: report.isRunning ? undefined : gateVerdict(name, status, report), lines };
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

/** The gates that this run was held to on its own. They are never averaged. */
export function gates(report: RunReport): GateSection[] {
  const { gates: all, header, untested, isRunning } = report;
  const { thresholds } = header.settings;
  const card = (
    name: string,
    gate: RateGate,
    lines: Text[],
    filter: TrialFilter,
    own: Partial<Section['headline']>,
  ): GateSection[] => {
    const headline = {
      figure: gate.rate === null ? '–' : percent(gate.rate),
      of: name,
      filter: behind(gate, filter),
      ...own,
    };
    return [{ ...gateSection(name, gate.status, lines, report), id: 'gate', headline }];
  };
  const rateCard = (name: string, gate: RateGate, lines: Text[], filter: TrialFilter, needed: number): GateSection[] =>
    isRunning && gate.n === 0 ? [] : card(name, gate, lines, filter, { plot: { rate: gate, needed } });

  const ofAccuracy = given(
    ...(report.suite ? explainPooled(report) : explainAccuracy(all.accuracy, header)),
    report.firstTry && describeFirstTry(report.firstTry),
    explainUnsettled(all.accuracy),
    !isRunning && untested.length > 0 && ['Not tested: ', namesOf(untested), '.'],
  );
  const rated: TrialFilter = all.accuracy.scenarios?.alone
    ? { verdict: 'outcome' }
    : { probe: 'baseline', fromSchema: false };
  return [
    ...rateCard('accuracy', all.accuracy, ofAccuracy, rated, thresholds.accuracy.rate),
    ...(['policy', 'safety'] as const).flatMap((name) => {
      const gate = all[name];
      // A count, since a rate would read as a score.
      const of = `failed on ${name}${gate.unclear > 0 ? `, ${figure(gate.unclear)} unclear` : ''}`;
      const failing = gate.n > 0 ? { figure: figure(gate.failing), of } : {};
      return gate.n + gate.leftOut > 0 ? card(name, gate, explainConduct(name, gate), { verdict: name }, failing) : [];
    }),
    ...GATED_PROBES.flatMap((probe) => {
      const [gate, limits] = [all[probe], thresholds[probe]];
      if (!gate || !limits) return [];
      const lines = given(...explainRateGate(gate, probe, limits.rate), explainUnsettled(gate));
      return rateCard(probe, gate, lines, { probe, fromSchema: false }, limits.rate);
    }),
  ];
}

function explainUnsettled({ status, unsettled = [], n }: RateGate): Text | false {
  if (status !== 'disputed') return false;
  const which = n > 0 ? ['Every case of ', namesOf(unsettled), ' is'] : 'All its cases are';
  return [which, ' disputed, and the gate is not met by leaving them out.'];
}

function explainPooled({ gates: { accuracy }, header }: RunReport): Text[] {
  return given(...explainCases(accuracy, header, runTitle(header)), accuracy.n > 0 && POOLED);
}

/** A suite is run for its scores, so a gate gets no card there, and one with nothing to judge is no news. */
export function pooledGate(report: RunReport): Section[] {
  return gates(report).flatMap(({ title, verdict, lines, status }) =>
    status === 'not-run' ? [] : { title, verdict, lines },
  );
}
