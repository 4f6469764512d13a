import { window } from 'vscode';
import type { Asking, Estimate, Runnable } from '../../../server/src/protocol';
import type { Server } from '../server';
import { valueOrTell } from './refusal';
import { describeCost, isLarge, sampleSize } from './size';

/** Undefined, once the user has been told why, if there can be no such run. */
export async function askSize(
  server: Server,
  selection: Runnable,
  asking: Partial<Asking>,
): Promise<Estimate | undefined> {
  return valueOrTell(await server.request('toolgauge/estimate', { ...selection, ...asking }));
}

/** Asks before a large run, and offers a sample of it. */
export async function agreeOnSize(server: Server, selection: Runnable, asking: Asking): Promise<Runnable | undefined> {
  const all = await askSize(server, selection, asking);
  if (!all) return undefined;
  if (!isLarge(all)) return selection;

  const whole = selection.sample === undefined ? 'every case' : `the whole sample of ${all.cases}`;
  const items = [{ label: `$(run-all) Run ${whole}`, detail: describeCost(all), selection }];
  const sample = sampleSize(all);
  if (sample !== undefined) {
    const sampled = { ...selection, sample };
    const some = await askSize(server, sampled, asking);
    const label = `$(filter) Run a sample of ${sample} of the ${all.cases} cases`;
    if (some) items.push({ label, detail: describeCost(some), selection: sampled });
  }
  const picked = await window.showQuickPick(items, {
    title: `This is a large run on ${asking.model.model}`,
    placeHolder: 'How much should be sent?',
    ignoreFocusOut: true,
  });
  return picked?.selection;
}
