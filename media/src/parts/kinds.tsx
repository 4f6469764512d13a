import type { VNode } from 'preact';
import { KIND_MEANINGS } from '../../../server/src/report/wording';
import type { ToolSummary } from '../../../server/src/run/summary';
import { FAILURE_KINDS, type FailureKind } from '../../../server/src/score/verdict';

export function Kind({ kind, count }: { kind: FailureKind; count?: number }): VNode {
  return (
    <span class="kind" title={KIND_MEANINGS[kind]}>
      <span class="swatch" data-kind={kind} />
      {count !== undefined && `${count} `}
      {kind}
    </span>
  );
}

export function kindsIn(tools: readonly ToolSummary[]): FailureKind[] {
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

export function Legend({ tools }: { tools: readonly ToolSummary[] }): VNode {
  return (
    <ul class="legend" aria-label="Legend">
      <li>
        <span class="swatch" data-kind="passed" />
        <span>passed</span>
      </li>
      {kindsIn(tools).map((kind) => (
        <li key={kind}>
          <span class="swatch" data-kind={kind} />
          <span>
            {kind} <span class="muted">{KIND_MEANINGS[kind]}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}
