import type { VNode } from 'preact';
import type { Progress } from '../../../server/src/protocol';
import type { PanelHost } from '../messages';
import { ActionButton } from './action-button';

export function Working({ progress = {}, host }: { progress?: Partial<Progress>; host: PanelHost }): VNode {
  const { message = 'Starting…', done = 0, total } = progress;
  return (
    <div class="call-progress">
      <div class="call-bar">
        <span>{message}</span>
        <ActionButton host={host} action={{ type: 'cancel' }} label="Cancel" />
      </div>
      {total ? (
        <progress key="known" aria-label={message} max={total} value={done} />
      ) : (
        <progress key="unknown" aria-label={message} />
      )}
    </div>
  );
}
