import type { ComponentChildren, VNode } from 'preact';

interface Props {
  title: string;
  /** What it measures, in a sentence. */
  about?: string;
  children: ComponentChildren;
}

export function PanelSection({ title, about, children }: Props): VNode {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {about && <p class="muted about">{about}</p>}
      {children}
    </section>
  );
}
