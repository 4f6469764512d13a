import { extname } from 'node:path';
import { FileChangeType, WatchKind, type FileEvent, type FileSystemWatcher } from 'vscode-languageserver';
import { ifPossible } from '../base/errors';
import { FILE_EXTENSIONS } from '../base/syntax/source';
import { isFolder } from '../tools/search/discover';
import { pathOf } from '../service/workspace';

export const WATCHERS: FileSystemWatcher[] = [
  // The config, and all that may hold tools.
  { globPattern: `**/*.{${FILE_EXTENSIONS.join()}}` },
  // A run's lock is among them: it goes when the run ends.
  { globPattern: '**/.toolgauge/runs/*' },
  // A folder that is moved or deleted is reported without its files, and no pattern matches only folders.
  { globPattern: '**/*', kind: WatchKind.Create | WatchKind.Delete },
];

/** What is deleted cannot be looked at, so it may have been a folder. */
function mayBeFolder({ uri, type }: FileEvent): boolean {
  if (/\/(?:\.git|node_modules|__pycache__)\//.test(uri)) return false;
  return type === FileChangeType.Deleted || (ifPossible(() => isFolder(pathOf(uri))) ?? false);
}

export function bearsOnTools(event: FileEvent): boolean {
  if (event.uri.includes('/.toolgauge/')) return false;
  return FILE_EXTENSIONS.includes(extname(event.uri).slice(1)) || mayBeFolder(event);
}

/** Which cases exist, and which have been accepted, bears on the evidence too. */
export function bearsOnRuns(event: FileEvent): boolean {
  return event.uri.includes('/.toolgauge/runs/') || event.uri.endsWith('.cases.yaml') || mayBeFolder(event);
}
