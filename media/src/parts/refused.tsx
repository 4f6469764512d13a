import type { ComponentChildren, VNode } from 'preact';
import type { Refusal } from '../../../server/src/protocol';
import { CAUSE_TITLES } from '../../../server/src/eval/results/view/wording';
import { REMEDY_LABELS, type RefusalAction } from '../messages';
import { ActionButton } from './action-button';
import { Sentence } from './sentence';

const REMEDIES: Partial<Record<Refusal['cause'], RefusalAction>> = {
  auth: 'setKey',
  unreachable: 'selectModel',
  'unknown-model': 'selectModel',
  unavailable: 'selectModel',
  'no-tool-calling': 'usePromptMode',
  quota: 'selectModel',
};

/** The children are further buttons. */
export function RefusalNotice({ refusal, children }: { refusal: Refusal; children?: ComponentChildren }): VNode {
  const remedy = REMEDIES[refusal.cause];
  return (
    <div class="call-note" data-tone="bad" role="alert">
      {refusal.cause !== 'input' && <b>{CAUSE_TITLES[refusal.cause]}</b>}
      <p>
        <Sentence text={refusal.message} />
      </p>
      <div class="call-actions">
        {remedy && <ActionButton look="primary" action={{ type: 'mend', remedy }} label={REMEDY_LABELS[remedy]} />}
        {children}
        <ActionButton look="link" action={{ type: 'showLog' }} label="Show Log" />
      </div>
    </div>
  );
}
