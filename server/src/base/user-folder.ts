import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where Toolgauge keeps what belongs to the user and to no project. */
export function userFolder(env: NodeJS.ProcessEnv): string {
  return resolve(folderIn(env.TOOLGAUGE_CACHE, () => join(userCache(env), 'toolgauge')));
}

function userCache(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return folderIn(env.LOCALAPPDATA, () => join(homedir(), 'AppData', 'Local'));
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  return folderIn(env.XDG_CACHE_HOME, () => join(homedir(), '.cache'));
}

function folderIn(variable: string | undefined, otherwise: () => string): string {
  return variable?.trim() ? variable.trim() : otherwise();
}
