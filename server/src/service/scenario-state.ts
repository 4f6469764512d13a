import { dirname, resolve } from 'node:path';
import { InputError } from '../base/errors';
import { isObject, type JsonObject } from '../base/json';
import { readScenarioFile } from '../eval/scenarios/file';
import type { ScenarioSet } from '../eval/scenarios/scenario';
import { SourceFile } from '../base/syntax/source';
import { valueOf, type SyntaxNode } from '../base/syntax/tree';
import { nodeAt } from './editing/nodes';
import type { Workspace } from './workspace';

/**
 * What a run would make of a scenario file that had only these keys, or why it would refuse them. So the files that
 * they name can be read while the rest is half typed.
 */
export function readAlone(workspace: Workspace, path: string, keys: object): ScenarioSet | string {
  const alone = new SourceFile(path, JSON.stringify(keys), 'json');
  try {
    return readScenarioFile(path, workspace.projectOf(path), (each) => (each === path ? alone : workspace.read(each)))
      .set;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // A place in that text means nothing to the user.
    const line = alone.errorAt({ offset: 0, length: 0 }, '').message.replace(/\d+: $/, '');
    return error.message.startsWith(line) ? error.message.slice(line.length).replace(/^\d+: /, '') : error.message;
  }
}

/** A state may be large, so only that of the last few files is kept. */
const MAX_KEPT = 3;
const lastRead = new Map<string, { stamp: string; state: JsonObject | string }>();

/** A scenario file's state, or why it cannot be read. A state file is parsed again only once it has changed. */
export function stateOf(workspace: Workspace, path: string, root: SyntaxNode | undefined): JsonObject | string {
  const node = nodeAt(root, 'state');
  const written = node && valueOf(node);
  if (typeof written !== 'string') return isObject(written) ? written : {};

  const stamp = `${workspace.files.stampOf(resolve(dirname(path), written))} ${written}`;
  const known = lastRead.get(path);
  if (known?.stamp === stamp) return known.state;
  const set = readAlone(workspace, path, { state: written });
  const state = typeof set === 'string' ? set : set.state;
  lastRead.delete(path);
  lastRead.set(path, { stamp, state });
  for (const old of [...lastRead.keys()].slice(0, -MAX_KEPT)) lastRead.delete(old);
  return state;
}
