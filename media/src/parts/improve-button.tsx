import type { VNode } from 'preact';
import type { ViewProps } from '../view';

/** Only for a tool that failed as written, since the proposer reads those failures. */
export function ImproveButton({ tool, summary, host }: ViewProps & { tool: string }): VNode | null {
  if (!summary?.tools.some(({ name, failed }) => name === tool && failed > 0)) return null;
  return (
    <button class="primary" onClick={() => host.send({ type: 'improve', tool })}>
      Improve {tool}
    </button>
  );
}
