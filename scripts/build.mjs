import { cp, rm } from 'node:fs/promises';
import { build } from 'esbuild';

const shared = { bundle: true, minify: true, outdir: 'dist', logLevel: 'warning' };
// The UMD build of jsonc-parser hides its requires from a bundler.
const node = { ...shared, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

await rm('dist', { recursive: true, force: true });
await Promise.all([
  ...['.js', '.wasm', '-typescript.wasm', '-tsx.wasm', '-python.wasm'].map((ending) =>
    cp(`node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter${ending}`, `dist/tree-sitter/tree-sitter${ending}`),
  ),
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
  build({ ...node, entryPoints: { extension: 'client/src/extension.ts' }, format: 'cjs', external: ['vscode'] }),
  build({ ...shared, entryPoints: { panel: 'media/src/main.tsx' }, format: 'iife', target: 'es2022' }),
]);
