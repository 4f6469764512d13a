import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { joined, namesOf, spansOf, type StyledText, type Text } from '../../../../server/src/eval/results/view/text';
import { CallsLink } from '../../parts/calls-link';
import { KindBadge } from '../../parts/kinds';
import { Sentence } from '../../parts/sentence';
import { when } from '../../words';

/** `drawName` is for names that are links. */
export function RichText({ text, drawName }: { text: Text; drawName?: (name: string) => VNode }): VNode {
  const drawn = (span: StyledText): VNode | string => {
    if (span.more) return <More {...span} />;
    return drawName && span.quoted === 'name' && !span.filter ? drawName(span.long ?? span.text) : draw(span);
  };
  return <>{spansOf(text).map(drawn)}</>;
}

function draw({ text, long = text, quoted, style, filter, kind, time }: StyledText): VNode | string {
  if (filter)
    return (
      <CallsLink from="words" class="link" filter={filter}>
        {long}
      </CallsLink>
    );
  if (time !== undefined) return when(time);
  if (kind) return <KindBadge kind={kind} label={long} />;
  if (quoted === 'sentence') return <Sentence text={long} />;
  if (quoted === 'name') return <span class="name">{long}</span>;
  return style === 'dim' ? <span class="muted">{long}</span> : long;
}

/** It stays when the names are shown, so that the keyboard keeps its place. */
function More({ text, more = [] }: StyledText): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {text}
      </button>
      {isOpen && <RichText text={[': ', namesOf(more, Infinity)]} />}
    </>
  );
}

/** Sentences that run on. */
export function Paragraph({ texts = [] }: { texts?: readonly Text[] }): VNode | null {
  if (texts.length === 0) return null;
  return (
    <p class="muted">
      <RichText text={joined(texts, ' ')} />
    </p>
  );
}
