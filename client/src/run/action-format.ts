import { actionFormat } from '../../../media/src/actions';
import type { PanelAction, PanelState } from '../../../media/src/messages';

/** The page shows text from models and other people's files, so nothing that it sends is taken on trust. */
export function parseAction(sent: unknown, { file, history }: PanelState): PanelAction | undefined {
  const action = actionFormat.safeParse(sent).data;
  const named =
    action?.type === 'compare' ? [action.before, action.after] : action?.type === 'openRun' ? [action.file] : [];
  const isKnown = (path?: string): boolean =>
    path === undefined || path === file || (history ?? []).some((run) => run.file === path);
  return named.every(isKnown) ? action : undefined;
}
