import { commands, ProgressLocation, window, workspace, type Disposable } from 'vscode';

const MANAGE = 'Manage Workspace Trust';

/** True once the workspace is trusted; false if the user stops waiting for that. `action` is what has to wait. */
export async function untilTrusted(action: string): Promise<boolean> {
  if (workspace.isTrusted) return true;

  let listener: Disposable | undefined;
  const granted = new Promise<boolean>((resolve) => {
    listener = workspace.onDidGrantWorkspaceTrust(() => resolve(true));
  });
  const offer = async (): Promise<boolean> => {
    const message = `Toolgauge only lints in Restricted Mode. It ${action} once you trust this workspace.`;
    if ((await window.showWarningMessage(message, MANAGE)) !== MANAGE) return false;
    await commands.executeCommand('workbench.trust.manage');
    return window.withProgress(
      { location: ProgressLocation.Notification, title: 'Toolgauge is waiting for workspace trust', cancellable: true },
      (_, token) =>
        Promise.race([granted, new Promise<boolean>((resolve) => token.onCancellationRequested(() => resolve(false)))]),
    );
  };
  try {
    return await Promise.race([granted, offer()]);
  } finally {
    listener?.dispose();
  }
}
