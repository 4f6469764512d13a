import { window, type LogOutputChannel } from 'vscode';
import type { PanelState } from '../../../media/src/messages';
import { messageOf } from '../../../server/src/base/errors';
import type { Answer, Refusal } from '../../../server/src/protocol';
import { plain } from '../notify';

export const RUNNING = 'A benchmark is running. Wait for it, or cancel it in the Toolgauge panel.';
export const NO_TOOLSET = 'Open a file of tool definitions, or use the Toolsets view.';

/** Why no other long job can start now. One at a time, so that Cancel means one thing. */
export function busyWith({ activity, improving }: PanelState): string | undefined {
  if (activity.type === 'running') return RUNNING;
  return improving?.type === 'running'
    ? 'An improvement is being tested. Wait for it, or cancel it in the Toolgauge panel.'
    : undefined;
}

/** What the user asked for cannot be done. The message says why, and what to do. */
export class Refused extends Error {}

export function valueOrRefuse<T>(answer: Answer<T>): T {
  if ('refusal' in answer) throw new Refused(answer.refusal.message);
  return answer.value;
}

/** Undefined, once the user has been told why, if the request was refused. */
export function valueOrTell<T>(answer: Answer<T>): T | undefined {
  if ('value' in answer) return answer.value;
  void window.showErrorMessage(plain(answer.refusal.message));
  return undefined;
}

/** The language server was killed or restarted before it answered. */
export class ServerStopped extends Error {
  constructor() {
    super('The language server stopped. Try again.');
  }
}

/** `ifStopped` is the message for a job that leaves something behind. */
export function serverFailure(error: unknown, ifStopped = messageOf(error)): Refusal {
  const message = error instanceof ServerStopped ? ifStopped : `The language server failed: ${messageOf(error)}`;
  return { cause: 'input', message };
}

/** Does what a click asks for, and tells the user if it fails. */
export async function attempt(log: LogOutputChannel, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    const message = messageOf(error);
    if (error instanceof Refused) {
      log.warn(message);
      void window.showWarningMessage(plain(message));
    } else {
      log.error(message);
      void window.showErrorMessage(plain(message));
    }
  }
}
