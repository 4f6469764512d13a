import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { TrialFilter } from '../../../server/src/eval/results/filter';
import type { ViewProps } from '../view';

/** How the page moves on, for the links at any depth in it. */
export const Go = createContext<ViewProps['go']>(() => undefined);

interface Props {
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
export function CallsLink({ filter, from, class: kind = 'row', label, style, children }: Props): VNode {
  const go = useContext(Go);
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
