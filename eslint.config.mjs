import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { importsByName } from './scripts/import-rule.mjs';

const inEval = (...folders) => folders.map((folder) => `eval/${folder}`);
const GROUND = ['config', 'tools', 'models'];
const TRIALS = [...GROUND, ...inEval('cases', 'verdicts', 'conversation')];

/** What reads, checks and writes case, scenario and run files. */
const FILE_FORMATS = inEval(
  'cases',
  ...['format', 'file', 'scenario', 'faults', 'as-written'].map((name) => `scenarios/${name}`),
  ...['read', 'write', 'merge', 'lock', 'state-folder'].map((name) => `runner/${name}`),
);

/** What each folder of server/src may import, besides itself and `base`. */
const IMPORTS = {
  base: [],
  config: [],
  tools: ['config'],
  lint: ['config', 'tools'],
  models: ['tools/definition'],
  'eval/cases': GROUND,
  'eval/verdicts': [...GROUND, 'eval/cases'],
  'eval/conversation': [...GROUND, ...inEval('cases', 'verdicts')],
  'eval/results': TRIALS,
  'eval/probes': TRIALS,
  'eval/runner': [...TRIALS, 'eval/results'],
  'eval/suites': [...TRIALS, 'eval/results'],
  'eval/drafting': [...TRIALS, ...inEval('runner', 'probes')],
  'eval/exploring': [...TRIALS, ...inEval('runner', 'probes', 'drafting')],
  'eval/scenarios': [...TRIALS, ...inEval('results', 'runner', 'drafting')],
  'eval/review': [...TRIALS, ...inEval('results', 'runner', 'probes', 'drafting')],
  'eval/logs': [...TRIALS, 'eval/scenarios'],
  'eval/improve': [...TRIALS, 'lint', ...inEval('results', 'runner', 'probes', 'drafting', 'exploring')],
  'eval/jobs': [...GROUND, 'lint', 'eval'],
  report: ['tools', 'lint', 'eval/results'],
  protocol: [...GROUND, 'lint', 'report', ...inEval('jobs', 'results'), ...FILE_FORMATS],
  service: [...GROUND, 'lint', 'protocol', 'eval/results', ...FILE_FORMATS],
  lsp: [...GROUND, 'report', 'protocol', 'service', ...inEval('jobs', 'results'), ...FILE_FORMATS],
  cli: [...GROUND, 'lint', 'report', 'lsp/main', ...inEval('jobs', 'results'), ...FILE_FORMATS],
};
const PURE = ['lint', ...inEval('verdicts', 'results', 'probes')];
const ADAPTERS = ['protocol', 'lsp', 'cli'];

const NO_ADAPTER = {
  regex: '^(vscode|vscode-languageserver(/.*)?|commander)$',
  message: 'Only lsp and cli know an editor or a terminal.',
};
const NO_IO = {
  regex: '^(node:(fs|net|https?|child_process)|openai)(/|$)',
  message: 'This folder is pure: no disk, no network.',
};

const BUNDLING = [
  {
    selector: 'ImportExpression[source.value=/^(?!\\.|node:|node-llama-cpp$)/]',
    message: 'In the split bundle, import() of a CommonJS package loses its names. Load a module of ours instead.',
  },
  {
    selector: 'ImportDeclaration[source.value="zod"][importKind="value"] > ImportSpecifier[imported.name="z"]',
    message: 'Write `import * as z`, or all of zod is bundled and loaded at start.',
  },
];

const importing = (files, named, patterns) => ({
  files,
  rules: { 'toolgauge/imports': ['error', named], 'no-restricted-imports': ['error', { patterns }] },
});

const folderRules = Object.entries(IMPORTS).map(([folder, named]) =>
  importing(
    [`server/src/${folder}/**`, `server/src/${folder}.ts`],
    { values: [folder, 'base', 'package.json', ...named] },
    [...(ADAPTERS.includes(folder) ? [] : [NO_ADAPTER]), ...(PURE.includes(folder) ? [NO_IO] : [])],
  ),
);

export default defineConfig(
  { ignores: ['dist', '.vscode-test', 'test-results', 'test/fixtures', 'examples'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  { files: ['test/**/*.ts', 'test/**/*.tsx', '*.mts'], extends: [tseslint.configs.recommended] },
  {
    files: ['{server,client,media}/src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  { plugins: { toolgauge: { rules: { imports: importsByName } } } },
  // A folder that the table does not name may import nothing.
  {
    files: ['server/src/**'],
    rules: { 'toolgauge/imports': ['error', { values: [] }], 'no-restricted-syntax': ['error', ...BUNDLING] },
  },
  folderRules,
  importing(
    ['client/src/**'],
    {
      values: [
        'client',
        'media/src/messages',
        'media/src/actions',
        'base',
        'protocol',
        'tools/readers/candidate',
        'tools/placing/signs',
      ],
      types: ['media', ...GROUND, ...inEval('jobs', 'results', 'cases')],
    },
    [],
  ),
  importing(
    ['media/src/**'],
    { values: ['media', 'base', 'eval/results'], types: [...GROUND, 'protocol', ...inEval('jobs', 'cases')] },
    [{ regex: '^(node:|vscode$)', allowTypeImports: true, message: 'The panel is a pure view of a run.' }],
  ),
);
