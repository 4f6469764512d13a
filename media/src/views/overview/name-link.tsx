import type { VNode } from 'preact';
import type { RunHeader } from '../../../../server/src/eval/results/record';
import { host } from '../../host';
import type { PanelAction } from '../../messages';
import { CallsLink } from '../../parts/calls-link';

/** The name of a case or a tool leads to where it is written or, in a report file, to its calls. */
export function NameLink({ name, header, from }: { name: string; header: RunHeader; from: string }): VNode {
  const isCase = header.cases.some(({ id }) => id === name);
  if (!isCase && !header.toolset.tools.some((tool) => tool.name === name)) return <span class="name">{name}</span>;
  if (host.isStandalone)
    return (
      <CallsLink from={from} class="link name" filter={{ [isCase ? 'case' : 'tool']: name, status: 'any' }}>
        {name}
      </CallsLink>
    );
  const action: PanelAction = isCase ? { type: 'revealCase', case: name } : { type: 'reveal', tool: name, focus: true };
  return (
    <button class="link name" title={isCase ? 'Go to Case' : 'Go to Definition'} onClick={() => host.send(action)}>
      {name}
    </button>
  );
}
