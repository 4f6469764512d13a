import type { VNode } from 'preact';
import type { Line } from '../argument-lines';

interface Props {
  name: string;
  nameAtFault: boolean;
  lines: Line[];
  /** Arguments that could not be read as an object, as they were written. */
  unreadable?: string;
}

export function Call({ name, nameAtFault, lines, unreadable }: Props): VNode {
  return (
    <div class="call">
      <CodeLine faulty={nameAtFault} depth={0}>
        <b>{name}</b>
      </CodeLine>
      {unreadable !== undefined && (
        <CodeLine faulty depth={1}>
          <span>{unreadable}</span>
        </CodeLine>
      )}
      {lines.map((line) => (
        <CodeLine faulty={line.faulty} depth={line.depth + 1}>
          <span>
            {line.name}: <span class={line.style}>{line.value}</span>
          </span>
        </CodeLine>
      ))}
    </div>
  );
}

function CodeLine({ faulty, depth, children }: { faulty: boolean; depth: number; children: VNode }): VNode {
  const Tag = faulty ? 'mark' : 'div';
  return (
    <Tag class="line" style={{ '--depth': depth }}>
      {children}
    </Tag>
  );
}
