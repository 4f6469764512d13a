import type { VNode } from 'preact';
import type { PanelAction, PanelHost } from '../messages';

interface Props {
  host: PanelHost;
  action: PanelAction;
  label: string;
  look?: 'primary' | 'secondary' | 'link';
}

/** A button whose work is the host's. */
export function ActionButton({ host, action, label, look = 'secondary' }: Props): VNode {
  return (
    <button class={look} onClick={() => host.send(action)}>
      {label}
    </button>
  );
}
