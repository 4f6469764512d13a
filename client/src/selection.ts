import { Uri } from 'vscode';
import { isObject } from '../../server/src/base/json';
import type { Selection } from '../../server/src/protocol';
import { toolsetInView } from './documents';

/** A command's argument is a lens's `Selection`, a row that holds one, a menu's `Uri`, or nothing for the editor. */
export function selectionOf(argument: unknown): Selection | undefined {
  if (argument instanceof Uri) return { uri: argument.toString() };
  if (isObject(argument) && 'selection' in argument) return selectionOf(argument.selection);
  if (isObject(argument) && typeof argument.uri === 'string') return argument as unknown as Selection;
  const document = toolsetInView();
  return document && { uri: document.uri.toString() };
}

/** For a click that does not say "live", whatever the last run was. */
export function notLive(selection: Selection | undefined): Selection | undefined {
  return selection && { ...selection, live: undefined };
}
