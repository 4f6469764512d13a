import { dirname, isAbsolute, join } from 'node:path';
import { itemsOf, member, tryParseJson, type Json } from '../../../base/json';
import { library } from '../../../base/libraries';
import type { CodeContext } from '../code/extraction';

/** Every file of a search asks for the same packages, and a package that is added is seen this soon. */
const KEPT_MS = 5000;
const MAX_FOLDER_DEPTH = 6;

const kept = new Map<string, { until: number; packages: Map<string, string> }>();

function patternsOf(root: string, manifest: Json | undefined, context: CodeContext): string[] {
  const workspaces = member(manifest, 'workspaces');
  const pnpm = context.load(join(root, 'pnpm-workspace.yaml'));
  const listed = pnpm && (library('yaml').parseDocument(pnpm.text).get('packages') as { toJSON?(): Json } | undefined);
  return [workspaces, member(workspaces, 'packages'), listed?.toJSON?.()]
    .flatMap(itemsOf)
    .filter((pattern) => typeof pattern === 'string')
    .filter((pattern) => !isAbsolute(pattern) && !pattern.includes('..'));
}

/** The folders of the packages of an npm, Yarn, Bun or pnpm workspace, by their names. */
export function workspacePackages(root: string, manifest: Json | undefined, context: CodeContext): Map<string, string> {
  const known = kept.get(root);
  if (known && known.until > Date.now()) return known.packages;
  const patterns = patternsOf(root, manifest, context).map((pattern) => `${pattern.replace(/\/$/, '')}/package.json`);
  const packages = new Map<string, string>();
  if (patterns.length === 0) return packages;
  const options = { cwd: root, ignore: ['**/node_modules/**'], followSymbolicLinks: false, deep: MAX_FOLDER_DEPTH };
  for (const path of library('tinyglobby').globSync(patterns, options).sort()) {
    const name = member(tryParseJson(context.load(join(root, path))?.text ?? ''), 'name');
    if (typeof name === 'string' && !packages.has(name)) packages.set(name, join(root, dirname(path)));
  }
  kept.set(root, { until: Date.now() + KEPT_MS, packages });
  return packages;
}
