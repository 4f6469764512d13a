import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../../base/errors';
import { displayPath, replaceText, withFile } from '../../base/files';
import { placeName } from '../../tools/locate';
import { describeAmbiguity, latestAmbiguities, locateAmbiguous } from '../cases/ambiguity';
import type { Ambiguity } from '../cases/case';
import { addToCaseFile, withAdditions, type Additions } from '../cases/write';
import { newDraftsPath } from '../runner/state-folder';
import { SourceFile } from '../../base/syntax/source';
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

/** Drafts have been paid for, so those that the file at `path` cannot take are kept in one that the error names. */
export async function saveOrRescue(
  { project, toolset }: Subject,
  path: string,
  save: () => Promise<void> | void,
  alone: (blank: SourceFile) => SourceFile,
): Promise<void> {
  try {
    await save();
  } catch (error) {
    let rescue: string;
    try {
      rescue = newDraftsPath(project.root, toolset.name);
      replaceText(rescue, alone(new SourceFile(rescue, '')).text);
    } catch (further) {
      throw new InputError(`${messageOf(error)}\nThe drafts are lost. ${messageOf(further)}`);
    }
    throw new InputError(
      `${messageOf(error)}\nThe drafts are kept in ${displayPath(rescue)}. Copy them into ${displayPath(path)}.`,
    );
  }
}

export function saveDrafts(subject: Subject, drafts: Additions, add: CaseAdder = addToCaseFile): Promise<void> {
  const { casePath, tools } = subject;
  const additions = { ...drafts, tools };
  return saveOrRescue(
    subject,
    casePath,
    () => add(casePath, additions),
    (blank) => withAdditions(blank, additions),
  );
}

/** Each in words, after the file and line of its definition. */
export function placedAmbiguities({ toolset }: Subject, found: readonly Ambiguity[]): string[] {
  return latestAmbiguities(found).flatMap((each) => {
    const tool = toolset.tools.find(({ spec }) => spec.name === each.tool);
    return tool ? `${placeName(locateAmbiguous(tool, each.parameter))}: ${describeAmbiguity(each)}` : [];
  });
}
