import { existsSync } from 'node:fs';
import type { Connection } from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { displayPath } from '../base/files';
import type { CaseAdder } from '../eval/jobs/save-drafts';
import { addToCaseFile, withAdditions } from '../eval/cases/write';
import { SAVE_EDIT, type Answer } from '../protocol';
import { changedLines } from '../service/edit-case';
import type { Workspace } from '../service/workspace';

/** Each fails only if a key is pressed while the edit is on its way. */
const MAX_ATTEMPTS = 10;

/** A case file that is open gets its drafts in the editor: written to disk, they would conflict with unsaved edits. */
export function caseAdderOf(connection: Connection, workspace: Workspace): CaseAdder {
  return async (path, additions) => {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      // The editor may still hold the text of a file that has been deleted.
      if (!workspace.isOpen(path) || !existsSync(path)) {
        addToCaseFile(path, additions);
        return;
      }
      const before = workspace.read(path);
      const edit = workspace.edit([[before, changedLines(before.text, withAdditions(before, additions).text)]]);
      const answer = await connection.sendRequest<Answer<boolean>>(SAVE_EDIT, edit);
      if ('refusal' in answer) throw new InputError(answer.refusal.message);
      if (answer.value) return;
    }
    throw new InputError(`${displayPath(path)} kept changing while its drafts were added.`);
  };
}
