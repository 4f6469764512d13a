import type { VNode } from 'preact';
import { QUIRK, QUIRK_MEANING } from '../../../server/src/eval/results/view/suite-wording';
import { KIND_MEANINGS } from '../../../server/src/eval/results/view/wording';
import type { ToolSummary } from '../../../server/src/eval/results/tools';
import { FAILURE_KINDS, type FailureKind } from '../../../server/src/eval/results/record-parts';

const MEANINGS = { ...KIND_MEANINGS, passed: undefined, quirk: QUIRK_MEANING };

export function KindBadge({ kind, label }: { kind: keyof typeof MEANINGS; label?: string }): VNode {
  return (
    <span class="kind" title={MEANINGS[kind]}>
      <span class="swatch" data-kind={kind} />
      {label ?? (kind === 'quirk' ? QUIRK : kind)}
    </span>
  );
}

function kindsIn(tools: readonly Pick<ToolSummary, 'failures'>[]): FailureKind[] {
  return FAILURE_KINDS.filter((kind) => tools.some((tool) => tool.failures[kind] > 0));
}

/** Hidden from screen readers: the row spells out the same counts. */
export function StackedBar({ tool }: { tool: ToolSummary }): VNode {
  return (
    <span class="bar" aria-hidden="true">
      {tool.passed > 0 && <span data-kind="passed" style={{ flexGrow: tool.passed }} title={`${tool.passed} passed`} />}
      {kindsIn([tool]).map((kind) => (
        <span
          key={kind}
          data-kind={kind}
          style={{ flexGrow: tool.failures[kind] }}
          title={`${tool.failures[kind]} ${kind}`}
        />
      ))}
    </span>
  );
}

export function Legend({ tools }: { tools: readonly ToolSummary[] }): VNode | null {
  const kinds = kindsIn(tools);
  if (kinds.length === 0) return null;
  return (
    <details class="legend">
      <summary class="muted">What the failure kinds mean</summary>
      <dl>
        {kinds.map((kind) => (
          <div key={kind}>
            <dt>
              <KindBadge kind={kind} />
            </dt>
            <dd class="muted">{KIND_MEANINGS[kind]}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
