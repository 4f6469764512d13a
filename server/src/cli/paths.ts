import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { library } from '../base/libraries';
import { InputError } from '../base/errors';
import { code, plural } from '../base/text';

/** The options that name files to read. */
const PATH_OPTIONS = ['tools', 'replies', 'batchIn', 'cases', 'scenarios', 'baseline', 'failed', 'resume'];

/** What a shell would have made of a word. A file or a toolset of that very name comes first. */
async function matchesOf(word: string): Promise<string[]> {
  if (!/[*?[{]/.test(word) || existsSync(word)) return [word];
  const { projectHere } = await import('./project');
  if (Object.hasOwn(projectHere().config.toolsets ?? {}, word)) return [word];
  const pattern = process.platform === 'win32' ? word.replaceAll('\\', '/') : word;
  const isDeep = pattern.includes('**');
  const matches = library('tinyglobby').globSync(pattern, {
    expandDirectories: false,
    onlyFiles: /\*\*(?:\/\*)?$/.test(pattern),
    followSymbolicLinks: !isDeep,
    ignore: isDeep && !pattern.includes('node_modules') ? ['**/node_modules/**'] : [],
  });
  if (matches.length === 0) throw new InputError(`No file or folder matches ${code(word)}.`);
  return matches.map((path) => path.replace(/\/$/, '')).sort();
}

async function expanded(given: string | string[]): Promise<string | string[]> {
  if (Array.isArray(given)) return (await Promise.all(given.map(matchesOf))).flat();
  const [only = given, ...others] = await matchesOf(given);
  if (others.length > 0)
    throw new InputError(`${code(given)} matches ${plural(others.length + 1, 'path')}, where one is needed.`);
  return only;
}

/** Expands the globs that a shell left as they were, as those of Windows do. */
export async function expandGlobs(command: Command): Promise<void> {
  command.processedArgs = await Promise.all((command.processedArgs as (string | string[])[]).map(expanded));
  for (const name of PATH_OPTIONS) {
    const given = command.getOptionValue(name) as string | string[] | undefined;
    if (given !== undefined) command.setOptionValue(name, await expanded(given));
  }
}
