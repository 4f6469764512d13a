import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../base/errors';
import { displayPath, replaceText, withFile } from '../base/files';
import { addToCaseFile, withAdditions, type Additions } from '../cases/write';
import { newDraftsPath } from '../run/state-folder';
import { SourceFile } from '../syntax/source';
import type { Subject } from './subject';

/** Adds to the case file at `path`. An editor has its own way, for a file that is open. */
export type CaseAdder = (path: string, additions: Additions) => Promise<void> | void;

/** Call it before drafts for that file are paid for. */
export function checkWritable(path: string): void {
  withFile('write', path, () => {
    accessSync(dirname(path), constants.W_OK);
    if (existsSync(path)) accessSync(path, constants.W_OK);
  });
}

/** Drafts have been paid for, so those that the case file cannot take are kept in a file that the error names. */
export async function saveDrafts(
  { casePath, project, toolset }: Subject,
  additions: Additions,
  add: CaseAdder = addToCaseFile,
): Promise<void> {
  try {
    await add(casePath, additions);
  } catch (error) {
    let path: string;
    try {
      path = newDraftsPath(project.root, toolset.name);
      replaceText(path, withAdditions(new SourceFile(path, ''), additions).text);
    } catch (further) {
      throw new InputError(`${messageOf(error)}\nThe drafts are lost. ${messageOf(further)}`);
    }
    throw new InputError(
      `${messageOf(error)}\nThe drafts are kept in ${displayPath(path)}. Copy them into ${displayPath(casePath)}.`,
    );
  }
}
