import type { VNode } from 'preact';

/** A message of the engine, whose names and values stand in backticks. */
export function Sentence({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

/** Such a message, set apart from the page around it. */
export function CallNote({ text }: { text: string }): VNode {
  return (
    <p class="call-note">
      <Sentence text={text} />
    </p>
  );
}
