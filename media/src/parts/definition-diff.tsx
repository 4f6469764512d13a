import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ToolDefinition } from '../../../server/src/eval/results/record-parts';
import { definitionChanges, type DiffPiece } from '../definition-changes';
import '../styles/calls.css';

export function DefinitionDiff({ before, after }: { before: ToolDefinition; after: ToolDefinition }): VNode {
  const changes = useMemo(() => definitionChanges(before, after), [before, after]);
  if (changes.length === 0) return <p class="muted">The definition is the same.</p>;
  return (
    <dl class="definition-diff">
      {changes.map((change) => (
        <div>
          <dt>
            {change.parameter && <b>{change.parameter} </b>}
            {change.field}
          </dt>
          {change.before && <Side label="Before" pieces={change.before} />}
          {change.after && <Side label="After" pieces={change.after} />}
        </div>
      ))}
    </dl>
  );
}

function Side({ label, pieces }: { label: 'Before' | 'After'; pieces: DiffPiece[] }): VNode {
  const Mark = label === 'Before' ? 'del' : 'ins';
  return (
    <dd data-side={label}>
      <span class="diff-sign" role="img" aria-label={label}>
        {label === 'Before' ? '−' : '+'}
      </span>
      <span>
        {pieces.map(({ text, isChanged }) => (isChanged ? <Mark>{text.replaceAll('\n', '↵\n')}</Mark> : text))}
      </span>
    </dd>
  );
}
