// Prints the tables of docs/statistics.md: node test/bench/power.mjs [runs]
import { join } from 'node:path';
import { build } from 'esbuild';

const RUNS = Number(process.argv[2] ?? 1000);
const CORRELATIONS = [0.8, 0.5, 0];

const entryPoints = [join(import.meta.dirname, '../unit/summary/simulation.ts')];
const [bundle] = (await build({ entryPoints, bundle: true, format: 'esm', write: false })).outputFiles;
const { simulate } = await import(`data:text/javascript,${encodeURIComponent(bundle.text)}`);

const percent = (share) => `${(share * 100).toFixed(1)}%`;

function table(title, designs, measure) {
  console.log(`\n| ${title} | ${CORRELATIONS.join(' | ')} |\n|---|---|---|---|`);
  return Object.entries(designs).map(([name, design]) => {
    const shares = CORRELATIONS.map((correlation) =>
      measure(simulate({ ...design, correlation }, RUNS), { ...design, correlation }),
    );
    console.log(`| ${name} | ${shares.map(percent).join(' | ')} |`);
    return shares;
  });
}

const same = { before: 0.85, after: 0.85, variants: 3 };
const falseAlarms = table(
  'No true change',
  {
    '10 cases, 3 format changes': { ...same, cases: 10 },
    '30 cases, 3 format changes': { ...same, cases: 30 },
    '100 cases, 3 format changes': { ...same, cases: 100 },
    '30 cases, 4 format changes, at a rate of 0.95': { before: 0.95, after: 0.95, cases: 30, variants: 4 },
    '20 cases, 3 format changes, 3 repeats': { ...same, cases: 20, repeats: 3 },
    'The same, with repeats that always agree': { ...same, cases: 20, repeats: 3, deterministic: true },
    '100 cases, against a baseline run': { ...same, cases: 100, variants: 0 },
  },
  ({ better, worse }) => better + worse,
);
const fall = { before: 0.85, after: 0.7, cases: 100 };
const power = table(
  'A fall from 0.85 to 0.70, 100 cases',
  { 'Under 3 format changes': { ...fall, variants: 3 }, 'Against a baseline run': { ...fall, variants: 0 } },
  ({ worse }) => worse,
);
table(
  'A fall of the size that an unchanged run says it would show',
  {
    '30 cases, 4 format changes': { ...same, cases: 30, variants: 4 },
    '100 cases, 3 format changes': { ...same, cases: 100 },
    '100 cases, against a baseline run': { ...same, cases: 100, variants: 0 },
  },
  ({ detectable }, design) => simulate({ ...design, after: design.before - detectable }, RUNS).worse,
);
if (falseAlarms.flat().some((share) => share > 0.05) || power.some(([correlated]) => correlated < 0.8))
  process.exitCode = 1;
