import type { Usage } from '../../../../models/model';
import { dollars, figure } from '../../../../base/text';
import type { RunReport } from '../../run-report';
import type { Rate } from '../../statistics/statistics';
import { figureCell, nameCell, rateCells, sampleCell } from '../cells';
import type { Row, Section } from '../section';
import { duration, percent, points } from '../wording';

function rateFact(name: string, rate: Rate | null): Row[] {
  return rate?.interval ? [{ cells: [nameCell('measure', name), ...rateCells(rate, 'value')] }] : [];
}

function fact(name: string, value: string | false | null | undefined, remark?: string): Row[] {
  return value ? [{ cells: [nameCell('measure', name), figureCell('value', value), sampleCell('', remark)] }] : [];
}

export function reliability({ withDetours, passAll, noise, projected }: RunReport): Section {
  const all = noise && passAll.at(-1);
  return {
    title: 'Reliability',
    about: projected.length > 0 ? 'Tasks are projected from the accuracy of one call.' : undefined,
    rows: [
      ...rateFact('With recovered detours', withDetours),
      ...(all && all.k > 1 ? rateFact(`All ${all.k} repeats pass (pass^${all.k})`, all) : []),
      ...fact('Two repeats disagree', noise && percent(noise.flips)),
      ...fact('A rerun moves accuracy by up to', noise && noise.range > 0 && points(noise.range)),
      ...projected.flatMap((each) => rateFact(`A task of ${each.steps} steps`, each)),
    ],
  };
}

function inPromptCache({ cachedInput, cacheWrite }: Usage): string | undefined {
  const parts = [cachedInput && `${figure(cachedInput)} read from`, cacheWrite && `${figure(cacheWrite)} written to`];
  return parts.some(Boolean) ? `${parts.filter(Boolean).join(' and ')} the prompt cache` : undefined;
}

function apart(label: string, used: Usage | undefined): ReturnType<typeof fact> {
  if (!used) return [];
  const tokens = `${figure(used.input)} tokens in, ${figure(used.output)} out`;
  return fact(label, used.cost === undefined ? tokens : `${tokens}, ${dollars(used.cost)}`, inPromptCache(used));
}

export function usage({ usage: used }: RunReport): Section {
  const { input, output, cost, saved, simulator, reviewer, cachedTrials, latencyMs } = used;
  return {
    title: 'Usage',
    rows: [
      ...fact('Tokens in', input > 0 && figure(input), inPromptCache(used)),
      ...fact('Tokens out', output > 0 && figure(output)),
      ...fact('Cost', cost !== undefined && dollars(cost), saved ? `${dollars(saved)} not paid again` : undefined),
      ...apart('Simulated users and tools, on top', simulator),
      ...apart('Reviewer, on top', reviewer),
      ...fact('Median latency', latencyMs && duration(latencyMs.median)),
      ...fact('95th percentile latency', latencyMs && duration(latencyMs.p95)),
      ...fact('Trials from the cache', cachedTrials > 0 && figure(cachedTrials)),
    ],
  };
}
