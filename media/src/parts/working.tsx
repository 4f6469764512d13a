import type { VNode } from 'preact';
import type { Progress } from '../../../server/src/protocol';
import { ActionButton } from './action-button';

export function Working({ progress = {} }: { progress?: Partial<Progress> }): VNode {
  const { message = 'Starting…', detail, done = 0, total } = progress;
  return (
    <div class="call-progress">
      <div class="call-bar">
        <span>
          {message} {detail ?? (total ? `(${done} of ${total})` : '')}
        </span>
        <ActionButton action={{ type: 'cancel' }} label="Cancel" />
      </div>
      {total ? (
        <progress key="known" aria-label={message} max={total} value={done} />
      ) : (
        <progress key="unknown" aria-label={message} />
      )}
    </div>
  );
}
