import type { VNode } from 'preact';
import type { CaseEdit } from '../../../server/src/protocol';
import { host } from '../host';
import { isDone } from '../case-edits';
import type { ViewProps } from '../view';

interface Props extends Pick<ViewProps, 'state'> {
  edit: CaseEdit;
  label: string;
  doneLabel: string;
  title?: string;
  isPrimary?: boolean;
}

/** It stays in place once the edit is made, so that the keyboard does too. */
export function EditButton({ edit, label, doneLabel, title, isPrimary, state }: Props): VNode {
  const done = isDone(edit, state.caseEdits);
  const look = isPrimary ? 'primary' : 'secondary';
  return (
    <button
      class={done ? 'edit-done' : look}
      title={title}
      aria-disabled={done}
      aria-live="polite"
      onClick={() => done || host.send({ type: 'editCase', edit })}
    >
      {done && <span aria-hidden="true">✓ </span>}
      {done ? doneLabel : label}
    </button>
  );
}
