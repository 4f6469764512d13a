import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** The folders of server/src. Each imports only those before it. */
const LAYERS = [
  'base',
  'syntax',
  'config',
  'toolset',
  'cases',
  'lint',
  'models',
  'score',
  'probes',
  'run',
  'summary',
  'draft',
  'scenarios',
  'suites',
  'benchmark',
  'improve',
  'report',
  'protocol',
  'lsp',
  'cli',
];
const PURE = ['lint', 'score', 'probes', 'summary'];
const ADAPTERS = ['protocol', 'lsp', 'cli'];

const forbid = (files, patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

const importsLater = (layer, index) =>
  `^\\.\\.?/(\\.\\./)*(?<=${layer === 'protocol' ? '' : '\\.\\./'})(${[...LAYERS.slice(index + 1), 'client', 'media'].join('|')})(/|$)`;
const flowMessage = (layer) => `${layer} may import only the layers before it (see docs/architecture.md).`;
const filesOf = (layer) => [`server/src/${layer}/**`, `server/src/${layer}.ts`];

/** What `no-restricted-imports` does not see. */
const importRules = LAYERS.map((layer, index) => ({
  files: filesOf(layer),
  rules: {
    'no-restricted-syntax': [
      'error',
      {
        selector: `ImportExpression[source.value=/${importsLater(layer, index).replaceAll('/', '\\u002F')}/]`,
        message: flowMessage(layer),
      },
      {
        selector: 'ImportExpression[source.value=/^(?!\\.|node:|node-llama-cpp$)/]',
        message: 'In the split bundle, import() of a CommonJS package loses its names. Load a module of ours instead.',
      },
      {
        selector: 'ImportDeclaration[source.value="zod"][importKind="value"] > ImportSpecifier[imported.name="z"]',
        message: 'Write `import * as z`, or all of zod is bundled and loaded at start.',
      },
    ],
  },
}));

const layerRules = LAYERS.map((layer, index) =>
  forbid(filesOf(layer), [
    { regex: importsLater(layer, index), message: flowMessage(layer) },
    ...(ADAPTERS.includes(layer)
      ? []
      : [
          {
            regex: '^(vscode|vscode-languageserver(/.*)?|commander)$',
            message: 'Only lsp and cli know an editor or a terminal.',
          },
        ]),
    ...(PURE.includes(layer)
      ? [
          {
            regex: '^(node:(fs|net|https?|child_process)|openai)(/|$)',
            message: `${layer} is pure: no disk, no network.`,
          },
        ]
      : []),
  ]),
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
  layerRules,
  importRules,
  forbid(
    ['client/src/**'],
    [
      {
        regex: 'server/src/(?!protocol$|base/|toolset/candidate$)',
        allowTypeImports: true,
        message: 'The client talks to the server through protocol.ts.',
      },
    ],
  ),
  forbid(
    ['media/src/**'],
    [
      {
        regex: '^(node:|vscode$)|client/src|server/src/(?!base/|score/|summary/|report/(suite-)?wording$)',
        allowTypeImports: true,
        message: 'The panel is a pure view of a run.',
      },
    ],
  ),
);
