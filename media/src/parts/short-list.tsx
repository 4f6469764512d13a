import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { figure } from '../../../server/src/base/text';

interface Props<T> {
  id: string;
  items: readonly T[];
  limit: number;
  class?: string;
  children: (item: T, index: number) => VNode;
}

const STEP = 30;

/** By list. It outlives the page, so that the way back finds the row that was left. */
const added = new Map<string, number>();

/** The first few items, and the others on request. */
export function ShortList<T>({ id, items, limit, class: style = 'rows', children }: Props<T>): VNode {
  const [more, setMore] = useState(added.get(id) ?? 0);
  // A button in place of one row would save nothing.
  const shown = items.length <= limit + more + 1 ? items : items.slice(0, limit + more);
  const hidden = items.length - shown.length;
  const toggle = (): void => {
    const next = hidden > 0 ? more + STEP : 0;
    added.set(id, next);
    setMore(next);
  };
  return (
    <>
      <ul class={style}>
        {shown.map((item, index) => (
          <li>{children(item, index)}</li>
        ))}
      </ul>
      {items.length > limit + 1 && (
        <button class="link more" onClick={toggle}>
          {hidden > 0 ? `Show ${figure(hidden > STEP + 1 ? STEP : hidden)} more` : 'Show fewer'}
        </button>
      )}
    </>
  );
}
