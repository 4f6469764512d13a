import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const PACKAGE_ROOT = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(?:licen[cs]e|notice|third-?party-?notices)\b/i;
const RULE = '='.repeat(80);

const INTRODUCTION = `Toolgauge bundles the packages below, each under its own licence.

The WebAssembly files of @vscode/tree-sitter-wasm are builds of tree-sitter, tree-sitter-python and
tree-sitter-typescript, which are copyright Max Brunsfeld, under the MIT licence.`;

/** A package may hold a copy of another, with that one's licence beside it. */
function legalFiles(file, root) {
  if (file === root) return [];
  const folder = dirname(file);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => LEGAL_FILE.test(name)) : [];
  return [...legalFiles(folder, root), ...names.map((name) => join(folder, name))];
}

function noticeOf(root, files) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const paths = new Set(files.flatMap((file) => legalFiles(file, root)));
  const texts = [...paths].map((path) => readFileSync(path, 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be shipped.`);
  const credit = `The package holds no licence text. Its author is ${author?.name ?? author ?? 'not named'}.`;
  return [`${RULE}\n${name} ${version} (${license})\n${RULE}`, ...(texts.length > 0 ? texts : [credit])].join('\n\n');
}

/** The licences of the packages that these shipped files come from. */
export function noticesFor(files) {
  const rootOf = (file) => PACKAGE_ROOT.exec(file)?.[0];
  const notices = [...new Set(files.flatMap((file) => rootOf(file) ?? []))].sort().map((root) =>
    noticeOf(
      root,
      files.filter((file) => rootOf(file) === root),
    ),
  );
  return `${[INTRODUCTION, ...new Set(notices)].join('\n\n')}\n`;
}
