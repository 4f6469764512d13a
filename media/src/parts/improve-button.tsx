import type { VNode } from 'preact';
import { ActionButton } from './action-button';
import type { ViewProps } from '../view';

/** Only for a tool that failed as written, since the proposer reads those failures. It cannot change a name. */
export function ImproveButton({ tool, summary }: ViewProps & { tool: string }): VNode | null {
  const own = summary?.tools.find(({ name }) => name === tool);
  const misnamed = own?.failures['unknown-tool'] ?? 0;
  if (!own || own.failed <= misnamed) return null;
  return (
    <ActionButton
      look={misnamed * 2 >= own.failed ? 'secondary' : 'primary'}
      action={{ type: 'improve', tool }}
      label={`Improve ${tool}`}
    />
  );
}
