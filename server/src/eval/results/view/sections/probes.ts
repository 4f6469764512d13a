import { figure, plural } from '../../../../base/text';
import type { TrialFilter } from '../../filter';
import { withoutDisputed } from '../../disputed';
import { formatByTool } from '../../format-by-tool';
import type { RunReport } from '../../run-report';
import type { Change } from '../../statistics/change';
import type { Difference, Rate } from '../../statistics/statistics';
import type { VariantResult } from '../../variants';
import {
  behind,
  factCell,
  figureCell,
  nameCell,
  NO_FIGURE,
  NOTHING,
  rateCells,
  sampleCell,
  tableCell,
  unheaded,
} from '../cells';
import type { Cell, Row, Section } from '../section';
import { given, quote, quotedName, type StyledText } from '../text';
import { explainComparison, gainInPoints, percent, points, toolsOffered } from '../wording';

const MAX_MOVED = 4;

export function probeSections(report: RunReport): Section[] {
  return [abstentions, formatChanges, movedTools, scale, remedies, promptStyles, hosts, otherProbes].flatMap(
    (describe) => describe(report),
  );
}

type Variant = Rate & { variant: string | null };

function filterOfVariant(probe: string, result: Variant): TrialFilter {
  return behind(result, { probe, variant: result.variant ?? undefined, fromSchema: false });
}

/** By the name that a flag or a file gives it, or in words where there is room. */
function variantName(variant: string, words = variant): StyledText {
  return { ...quote(variant, 80), long: words };
}

function rateRow(probe: string, result: Variant, name: Cell, ...facts: Cell[]): Row {
  return {
    cells: [name, ...rateCells(result), ...facts],
    filter: filterOfVariant(probe, result),
    plot: { rate: result },
  };
}

function changeCells(change: Difference | null): Cell[] {
  if (!change) return [figureCell('change', NO_FIGURE), sampleCell('95% interval', NOTHING)];
  const { change: size, range } = gainInPoints(change);
  return [figureCell('change', size), sampleCell('95% interval', [unheaded(`${plural(change.n, 'case')} · `), range])];
}

const OUTCOMES: Record<Change['outcome'], StyledText> = {
  worse: { text: 'A clear drop', long: '▼ A clear drop', style: 'red' },
  better: { text: 'A clear gain', long: '▲ A clear gain', style: 'green' },
  inconclusive: { text: 'No clear change' },
};

function changeRows(
  probe: string,
  noun: string,
  results: readonly VariantResult[],
  wordsFor?: (variant: string) => string | undefined,
): Row[] {
  return results.map((result) => {
    const { variant, change } = result;
    const moved = change && [
      OUTCOMES[change.outcome],
      unheaded(`: ${percent(change.before)} → ${percent(change.after)}`),
    ];
    return {
      cells: [
        nameCell(noun, variantName(variant, wordsFor?.(variant))),
        ...rateCells(result).map(({ head, parts }) => tableCell(head, ...parts)),
        ...changeCells(change),
        factCell('result', moved ?? 'Nothing paired'),
      ],
      filter: filterOfVariant(probe, result),
      plot: change ? { change } : undefined,
    };
  });
}

const REASONS = new Map([
  ['missing', 'A required fact is missing'],
  ['invalid', 'A value breaks a constraint'],
  ['irrelevant', 'No tool fits the request'],
  ['removed', 'The right tool is not offered'],
  ['answered', 'The answer is already there'],
]);

function abstentions({ abstain }: RunReport): Section {
  const rows = abstain.map((result) => {
    const { variant, invented, lookups } = result;
    return rateRow(
      'abstain',
      result,
      nameCell('reason', variant === null ? 'No reason given' : variantName(variant, REASONS.get(variant))),
      factCell(
        'failures',
        invented > 0 && plural(invented, 'invented value'),
        lookups > 0 && plural(lookups, 'lookup'),
      ),
    );
  });
  return { title: 'Where no call is right', about: 'How often the model held back.', rows };
}

function formatChanges({ sensitivity, format, noise }: RunReport): Section {
  const verdict =
    sensitivity?.outcome === 'inconclusive' ? 'Together, no clear change.' : 'The model is sensitive to format.';
  return {
    title: 'Format changes',
    about: 'The change in pass rate when the definitions look different but mean the same.',
    rows: changeRows('format', 'variant', format),
    notes: sensitivity ? [verdict, ...explainComparison(sensitivity, noise)] : [],
  };
}

function movedTools({ header, trials, format }: RunReport): Section | [] {
  if (format.length === 0) return [];
  const rows = formatByTool(header, withoutDisputed({ header, trials }).trials)
    .filter(({ mean }) => Math.round(mean * 100) !== 0)
    .map((change): Row => {
      const { tool, variant, mean } = change;
      return {
        cells: [
          nameCell('tool', quotedName(tool)),
          factCell('variant', variantName(variant)),
          tableCell('cases', figure(change.n)),
          ...changeCells(change),
        ],
        filter: { tool, probe: 'format', variant, fromSchema: false, status: mean > 0 ? 'any' : undefined },
        plot: { change },
      };
    });
  return {
    id: 'moved',
    title: 'The tools that moved',
    about: 'Under a format change. Among many small samples, some move by chance.',
    rows,
    limit: MAX_MOVED,
  };
}

function scale(report: RunReport): Section {
  return {
    id: 'scale',
    title: 'By the number of tools',
    about: 'The pass rate as more tools are offered beside the right ones.',
    rows: changeRows('scale', 'tools', report.scale, toolsOffered),
  };
}

const REMEDIES = new Map([
  ['retry', 'Retry with the error fed back'],
  ['router', 'Route to a few tools first'],
  ['strict', 'Strict decoding'],
  ['precheck', 'Ask first if a tool is needed'],
]);

function remedies(report: RunReport): Section {
  return {
    title: 'What each remedy would gain',
    rows: changeRows('remedies', 'remedy', report.remedies, (variant) => REMEDIES.get(variant)),
    notes: report.remedies
      .filter(({ routerMisses }) => routerMisses > 0)
      .map(({ routerMisses, withoutMisses }) => {
        const others = withoutMisses && gainInPoints(withoutMisses);
        return [
          `The router left out the right tool in ${plural(routerMisses, 'trial')}, counted as failed.`,
          others ? ` On the others: ${others.change} (${others.range}).` : '',
        ];
      }),
  };
}

function promptStyles({ prompt, promptSpread }: RunReport): Section {
  const bestFirst = prompt.toSorted((a, b) => (b.rate ?? 0) - (a.rate ?? 0));
  return {
    id: 'prompt',
    title: 'Tools in the prompt',
    about: 'By the format of the definitions, then that of the reply.',
    rows: changeRows('prompt', 'style', bestFirst),
    notes: given(promptSpread !== null && `The best and the worst style are ${points(promptSpread)} apart.`),
  };
}

const HOSTS = new Map([
  ['prefixed', 'Names with the server’s prefix'],
  ['cut', 'Long text cut short'],
  ['search', 'Only names until it searches'],
]);

function hosts({ host }: RunReport): Section {
  return {
    title: 'As hosts offer the tools',
    about: 'The change in pass rate when an MCP host stands between the server and the model.',
    rows: changeRows('host', 'variant', host, (variant) => HOSTS.get(variant)),
  };
}

export function otherProbes(report: RunReport): Section[] {
  return (report.otherProbes ?? []).map(({ probe, variants }) => ({
    title: ['The probe ', quotedName(probe)],
    rows: variants.map((result) => rateRow(probe, result, nameCell('variant', variantName(result.variant ?? probe)))),
  }));
}
