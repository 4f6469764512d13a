import type { ComponentChildren, VNode } from 'preact';
import type { TrialFilter } from '../../../server/src/eval/results/filter';
import type { ViewProps } from '../view';

export type Go = ViewProps['go'];

interface Props {
  go: Go;
  filter: TrialFilter;
  /** The part of the page that it is in, since two parts may lead to the same calls. */
  from: string;
  class?: string;
  /** For a button whose content is not its name. */
  label?: string;
  style?: Record<string, string | number>;
  children?: ComponentChildren;
}

/** Leads from a figure to the trials behind it. Its id is how the way back finds it. */
export function CallsLink({ go, filter, from, class: kind = 'row', label, style, children }: Props): VNode {
  return (
    <button
      id={encodeURIComponent(`${from}:${JSON.stringify(filter)}`)}
      class={kind}
      style={style}
      aria-label={label}
      title={label}
      onClick={() => go({ page: 'calls', filter })}
    >
      {children}
    </button>
  );
}
