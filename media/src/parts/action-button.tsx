import type { VNode } from 'preact';
import { host } from '../host';
import type { PanelAction } from '../messages';

interface Props {
  action: PanelAction;
  label: string;
  look?: 'primary' | 'secondary' | 'link';
}

/** A button whose work is the host's. */
export function ActionButton({ action, label, look = 'secondary' }: Props): VNode {
  return (
    <button class={look} onClick={() => host.send(action)}>
      {label}
    </button>
  );
}
