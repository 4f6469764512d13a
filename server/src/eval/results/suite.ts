import { groupBy } from '../../base/collections';
import type { Run, SuiteRun, TrialRecord } from './record';
import { mean, sum, type Rate } from './statistics/statistics';
import { orderedTrials } from './order';
import { caseRate } from './scores';
import {
  passesStrictly,
  scoreCategory,
  SHORTFALLS,
  shortfallsOf,
  tallyOf,
  type CategoryScore,
  type Shortfall,
  type SuiteTally,
} from './suite-categories';
import {
  FORMAT_SENSITIVITY,
  categoriesOf,
  rounded,
  sharesOf,
  SUITE_WEIGHTS,
  type SuiteGroup,
  type SuitePart,
} from './suite-weights';

const CONFIGURATION_COUNT = 26;

/** The rate is the official score, and null while any of its categories has none. */
export interface GroupScore extends SuitePart, Rate {
  language?: string;
  strict: Rate;
  /** Its categories that have no score. */
  missing: string[];
  partial: Shortfall[];
}

export interface FormatSensitivity {
  /** From best to worst. */
  configurations: (Rate & { name: string; strict: Rate })[];
  /** Over the configurations, in points: the best minus the worst, and the sample's deviation and variance. */
  spread: { maxDelta: number; deviation: number; variance: number } | null;
  partial: Shortfall[];
}

export interface SuiteSummary extends SuiteTally, Pick<SuiteRun, 'name' | 'prompted' | 'sample' | 'replies'> {
  /** The official overall score needs the parts that Toolgauge does not run. */
  overall: null;
  groups: GroupScore[];
  categories: CategoryScore[];
  /** The parts with no trial at all. */
  notRun: (SuitePart & { language?: string })[];
  /** The failed trials by official error type, the commonest first. */
  officialErrors: { type: string; count: number }[];
  formatSensitivity: FormatSensitivity | null;
}

/** Undefined unless it is the run of a public suite. `trials` are the run's, if they have been put in order. */
export function summarizeSuite(
  run: Run,
  trials: readonly TrialRecord[] = orderedTrials(run),
): SuiteSummary | undefined {
  const { suite } = run.header;
  if (!suite) return undefined;
  const { name, prompted, sample, replies } = suite;
  const weights = SUITE_WEIGHTS[name];
  const asWritten = trials.filter(({ variant }) => variant === null);
  const languages = [...groupBy(asWritten, ({ entry }) => entry?.language)].sort(([a = ''], [b = '']) =>
    a < b ? -1 : 1,
  );
  const order = categoriesOf(name);
  const scored = languages.map(([language, own]) => {
    const categories = [...groupBy(own, ({ entry }) => entry?.category ?? '')]
      .sort(([a], [b]) => order.indexOf(a) - order.indexOf(b))
      .map(([category, same]) => scoreCategory(run, suite, { category, language }, same));
    const groups = weights.groups
      .filter(({ terms }) => categories.some(({ category }) => terms.flat().includes(category)))
      .map((group) => scoreGroup(group, categories, language));
    return { language, categories, groups };
  });
  const categories = scored.flatMap((each) => each.categories);
  const formatSensitivity = scoreConfigurations(run, trials);
  const ran = [...categories.map(({ category }) => category), ...(formatSensitivity ? [FORMAT_SENSITIVITY] : [])];

  const groupsNotRun = weights.groups.flatMap(({ name: group, weight }) => {
    const lacking = scored.filter(({ groups }) => !groups.some((each) => each.name === group));
    return lacking.length === scored.length
      ? { name: group, weight }
      : lacking.map(({ language }) => ({ name: group, weight, language }));
  });
  const officials = trials.flatMap(({ status, official }) => (status === 'failed' && official ? official : []));
  return {
    ...{ name, prompted, sample, replies },
    overall: null,
    groups: scored.flatMap(({ groups }) => groups),
    categories,
    notRun: [
      ...groupsNotRun,
      ...weights.unsupported,
      ...weights.unweighted.filter((each) => !ran.includes(each)).map((each) => ({ name: each, weight: 0 })),
    ],
    ...tallyOf(trials),
    officialErrors: [...groupBy(officials, (type) => type)]
      .map(([type, { length }]) => ({ type, count: length }))
      .sort((a, b) => b.count - a.count || (a.type < b.type ? -1 : 1)),
    formatSensitivity,
  };
}

function scoreGroup(group: SuiteGroup, categories: readonly CategoryScore[], language?: string): GroupScore {
  const names = group.terms.flat();
  const own = names.flatMap((name) => categories.find(({ category }) => category === name) ?? []);
  const missing = names.filter((name) => !own.some(({ category, rate }) => category === name && rate !== null));
  const shares = sharesOf(group, (name) => own.find(({ category }) => category === name)?.size ?? 0);
  const combined = (rateIn: (score: CategoryScore) => Rate): Rate => {
    const n = sum(own.map(({ n: judged }) => judged));
    if (missing.length > 0) return { rate: null, n, interval: null };
    const terms = own.map((score) => ({ share: shares.get(score.category) ?? 0, ...rateIn(score) }));
    // Summed and then divided, as the official scorer does it, since the last bit can decide a rounding.
    const rate = group.decimals
      ? rounded(mean(terms.map((term) => term.rate ?? 0)), group.decimals.group)
      : sum(terms.map((term) => term.share * (term.rate ?? 0)));
    // The categories' own margins, added in quadrature (Zou and Donner's MOVER).
    const margin = (end: 0 | 1): number =>
      Math.hypot(...terms.map((term) => term.share * ((term.interval?.[end] ?? 0) - (term.rate ?? 0))));
    return { rate: Math.min(1, rate), n, interval: [Math.max(0, rate - margin(0)), Math.min(1, rate + margin(1))] };
  };
  return {
    name: group.name,
    ...(language !== undefined && { language }),
    weight: group.weight,
    ...combined((score) => score),
    strict: combined(({ strict }) => strict),
    missing,
    partial: SHORTFALLS.filter((shortfall) => own.some(({ partial }) => partial.includes(shortfall))),
  };
}

function scoreConfigurations(run: Run, trials: readonly TrialRecord[]): FormatSensitivity | null {
  const varied = trials.filter(({ variant }) => variant !== null);
  const byName = [...groupBy(varied, ({ variant }) => variant ?? '')];
  if (byName.length === 0) return null;
  const configurations = byName
    .map(([name, own]) => ({ name, ...caseRate(own), strict: caseRate(own, passesStrictly) }))
    .sort((a, b) => (b.rate ?? -1) - (a.rate ?? -1) || (a.name < b.name ? -1 : 1));
  const size = run.header.suite?.sizes.find(({ category }) => category === FORMAT_SENSITIVITY)?.cases ?? 0;
  const absent: TrialRecord[][] = byName.length < CONFIGURATION_COUNT ? [[]] : [];
  const shortfalls = [...byName.map(([, own]) => own), ...absent].flatMap((own) => shortfallsOf(run, own, size));

  const points = configurations.flatMap(({ rate }) => (rate === null ? [] : rate * 100));
  const centre = mean(points);
  const variance = sum(points.map((each) => (each - centre) ** 2)) / (points.length - 1);
  const spread = {
    maxDelta: rounded(Math.max(...points) - Math.min(...points), 2),
    deviation: rounded(Math.sqrt(variance), 2),
    variance: rounded(variance, 2),
  };
  return {
    configurations,
    spread: points.length > 1 ? spread : null,
    partial: SHORTFALLS.filter((shortfall) => shortfalls.includes(shortfall)),
  };
}
