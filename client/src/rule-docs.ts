import { commands, Uri } from 'vscode';

export const SHOW_RULE = 'toolgauge.showRule';
const RULE_SECTION = /^file:.*\/docs\/rules\/([\w-]+)\.md#([\w-]+)$/;

/** A URI from the server. VS Code would open a rule's page as source and at its top, so that link becomes a command. */
export function editorUri(uri: string): Uri {
  const [, page, rule] = RULE_SECTION.exec(uri) ?? [];
  return rule
    ? Uri.from({ scheme: 'command', path: SHOW_RULE, query: JSON.stringify([{ page, rule }]) })
    : Uri.parse(uri);
}

export async function showRule(extension: Uri, { page, rule }: { page: string; rule: string }): Promise<void> {
  const section = Uri.joinPath(extension, 'docs', 'rules', `${page}.md`).with({ fragment: rule });
  await commands.executeCommand('markdown.showPreviewToSide', section);
}
