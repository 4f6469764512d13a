import { listOf, plural } from '../../../server/src/base/text';
import type { LiveConsent, LiveMode } from '../../../server/src/protocol';
import { visible } from '../../../server/src/base/visible';

export const MODE_CHOICES: { mode: LiveMode; label: string; description: string; detail: string }[] = [
  {
    mode: 'read',
    label: '$(eye) Call read-only tools',
    description: 'read',
    detail: 'Only tools that are declared read-only. Any other call is judged, and never sent.',
  },
  {
    mode: 'all',
    label: '$(warning) Call every tool',
    description: 'all',
    detail: 'Only for a disposable server: the model will change and delete its data.',
  },
];

export const NO_SERVER =
  'This toolset has no MCP server to call. Choose a server in the Toolsets view, or name one as "mcp" of the toolset in toolgauge.json.';

export const noToolToCall = (server: string): string =>
  `${server} declares no tool read-only, so there is none to call. Set readOnlyHint on those that are, or name them under "risks" in toolgauge.json.`;

export function consentDialog(
  server: string,
  { mode, shown, tools }: Pick<LiveConsent, 'mode' | 'shown' | 'tools'>,
  models: readonly string[],
): { title: string; detail: string; button: string } {
  const names = tools.map(visible).join(', ');
  const readers = listOf([...new Set(models)]);
  const results = `Their results go to ${readers}, and into the case and run files. Known secrets are hidden there; other data is not.`;
  const term = 'This holds until the window closes, or the server, these tools or the model change.';
  const { title, calls, button } = {
    read: {
      title: `Let the model call the read-only tools of “${visible(server)}”?`,
      calls: [
        `It may call ${plural(tools.length, 'tool')}, declared read-only: ${names}. Any other call is judged, and never sent.`,
      ],
      button: 'Call Read-Only Tools',
    },
    all: {
      title: `Let the model change and delete the data of “${visible(server)}”?`,
      calls: [
        'Go on only if this server and all that it can reach are disposable. The model makes real calls, wrong ones too, and nothing undoes them.',
        `It may call every tool: ${names}.`,
      ],
      button: 'Call Every Tool',
    },
  }[mode];
  return { title, detail: [shown, ...calls, results, term].join('\n\n'), button };
}
