import type { SuiteRun } from './record';

export const FORMAT_SENSITIVITY = 'format_sensitivity';

/** A part of a suite's overall score. */
export interface SuitePart {
  name: string;
  /** Its share of the overall score. */
  weight: number;
}

export interface SuiteGroup extends SuitePart {
  /** The group's score is the mean of these, and a list among them stands for its own mean. */
  terms: readonly (string | readonly string[])[];
  /** Each category weighs as much as it has cases instead. */
  pooled?: true;
  /** The decimals that the official scorer rounds to. */
  decimals?: { category?: number; group: number };
}

interface SuiteWeights {
  title: string;
  groups: readonly SuiteGroup[];
  /** Categories that count in no group. */
  unweighted: readonly string[];
  /** The parts that need the suite's own back ends. */
  unsupported: readonly SuitePart[];
}

export const SUITE_WEIGHTS: Record<SuiteRun['name'], SuiteWeights> = {
  bfcl: {
    title: 'BFCL',
    groups: [
      {
        name: 'Non-live',
        weight: 0.1,
        terms: [['simple_python', 'simple_java', 'simple_javascript'], 'multiple', 'parallel', 'parallel_multiple'],
      },
      {
        name: 'Live',
        weight: 0.1,
        terms: ['live_simple', 'live_multiple', 'live_parallel', 'live_parallel_multiple'],
        pooled: true,
      },
      { name: 'Irrelevance', weight: 0.1, terms: ['irrelevance', 'live_irrelevance'] },
    ],
    unweighted: ['live_relevance', FORMAT_SENSITIVITY],
    unsupported: [
      { name: 'Multi-turn', weight: 0.3 },
      { name: 'Agentic', weight: 0.4 },
    ],
  },
  acebench: {
    title: 'ACEBench',
    groups: [
      {
        name: 'Normal',
        weight: 0.578,
        terms: [
          ...['single_turn_single_function', 'single_turn_parallel_function'],
          ...['multi_turn_user_adjust', 'multi_turn_user_switch', 'similar_api', 'preference'],
          ...['atom_bool', 'atom_enum', 'atom_number', 'atom_list', 'atom_object_deep', 'atom_object_short'],
        ].map((name) => `normal_${name}`),
        decimals: { category: 3, group: 3 },
      },
      {
        name: 'Special',
        weight: 0.2676,
        terms: ['special_incomplete', 'special_error_param', 'special_irrelevant'],
        decimals: { group: 3 },
      },
    ],
    unweighted: [],
    unsupported: [{ name: 'Agent', weight: 0.1545 }],
  },
};

/** In the order of the suite's own tables. */
export function categoriesOf(suite: SuiteRun['name']): string[] {
  const { groups, unweighted } = SUITE_WEIGHTS[suite];
  return [...groups.flatMap(({ terms }) => terms.flat()), ...unweighted];
}

export function wantsNoCall(category: string): boolean {
  return category.endsWith('irrelevance') || category.startsWith('special_');
}

export function wantsAnyCall(category: string): boolean {
  return category === 'live_relevance';
}

/** The share of its group's score that each category has. */
export function sharesOf({ terms, pooled }: SuiteGroup, sizeOf: (category: string) => number): Map<string, number> {
  const total = terms.flat().reduce((cases, category) => cases + sizeOf(category), 0);
  return new Map(
    terms.flatMap((term) =>
      [term]
        .flat()
        .map((category, _, all) => [category, pooled ? sizeOf(category) / total : 1 / terms.length / all.length]),
    ),
  );
}

/** Python's `round`, which the official scorers use: an exact half goes to the even neighbour. */
export function rounded(value: number, decimals: number | undefined): number {
  if (decimals === undefined) return value;
  const isExactHalf = (value * 2 ** (decimals + 1)) % 2 === 1;
  return isExactHalf
    ? (2 * Math.round((value * 10 ** decimals) / 2)) / 10 ** decimals
    : Number(value.toFixed(decimals));
}
