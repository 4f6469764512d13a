import type { VNode } from 'preact';

interface Props {
  /** What the buttons step through: "call", "page". */
  noun: string;
  label: string;
  position: number;
  length: number;
  onMove: (position: number) => void;
}

export function Pager({ noun, label, position, length, onMove }: Props): VNode {
  const step = (name: string, to: number, sign: string): VNode => {
    const isBeyond = to < 0 || to >= length;
    return (
      <button
        aria-label={`${name} ${noun}`}
        title={`${name} ${noun}`}
        aria-disabled={isBeyond}
        onClick={() => isBeyond || onMove(to)}
      >
        {sign}
      </button>
    );
  };
  return (
    <span class="call-pager">
      {step('Previous', position - 1, '‹')}
      <span role="status">{label}</span>
      {step('Next', position + 1, '›')}
    </span>
  );
}
