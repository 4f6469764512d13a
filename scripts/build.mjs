import { cp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { noticesFor } from './notices.mjs';

const TREE_SITTER = 'node_modules/@vscode/tree-sitter-wasm/wasm';
const COPIED = ['.js', '.wasm', '-typescript.wasm', '-tsx.wasm', '-python.wasm'].map((end) => `tree-sitter${end}`);

/** Those that base/libraries.ts loads when they are first needed. */
const LIBRARIES = [
  'ajv',
  'ajv/dist/2019',
  'ajv/dist/2020',
  'ajv-draft-04',
  'picomatch',
  'string-width',
  'tinyglobby',
  'yaml',
];
const { resolve } = createRequire(import.meta.url);
/** The Node build of yaml reads `process.env` for each token, which is slow. */
const entryOf = (name) => (name === 'yaml' ? 'node_modules/yaml/browser/dist/index.js' : resolve(name));

const shared = { bundle: true, minify: true, metafile: true, outdir: 'dist', logLevel: 'warning' };
// The UMD build of jsonc-parser hides its requires from a bundler.
const node = { ...shared, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

await rm('dist', { recursive: true, force: true });
const bundles = await Promise.all([
  // Split, so that linting loads neither a model client nor the runner.
  build({
    ...node,
    entryPoints: { cli: 'server/src/cli/main.ts', server: 'server/src/lsp/main.ts' },
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    outExtension: { '.js': '.mjs' },
    external: ['node-llama-cpp'],
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  }),
  build({
    ...node,
    entryPoints: LIBRARIES.map((name) => ({ in: entryOf(name), out: `libraries/${name}` })),
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
  }),
  build({ ...node, entryPoints: { extension: 'client/src/extension.ts' }, format: 'cjs', external: ['vscode'] }),
  build({ ...shared, entryPoints: { panel: 'media/src/main.tsx' }, format: 'iife', target: 'es2022' }),
]);
await Promise.all(COPIED.map((name) => cp(`${TREE_SITTER}/${name}`, `dist/tree-sitter/${name}`)));

const bundled = bundles
  .flatMap(({ metafile }) => Object.values(metafile.outputs))
  .flatMap(({ inputs }) => Object.keys(inputs));
await writeFile(
  'dist/THIRD-PARTY-NOTICES.txt',
  noticesFor([...bundled, ...COPIED.map((name) => `${TREE_SITTER}/${name}`)]),
);
