import { window, type Memento } from 'vscode';
import { PROBE_CHOICES, probesThat } from '../../../server/src/protocol';

const LAST_CHOICE = 'probes';

/** Starts from the last choice in this workspace. Undefined if the user backs out. */
export async function pickProbes(memory: Memento): Promise<string[] | undefined> {
  const last = memory.get<string[]>(LAST_CHOICE, probesThat('isDefault'));
  const picked = await window.showQuickPick(
    PROBE_CHOICES.filter(({ id }) => id !== 'baseline').map(({ id, asks }) => ({
      label: id,
      description: asks,
      picked: last.includes(id),
    })),
    {
      title: 'Benchmark with Probes',
      placeHolder: 'What should run beside the baseline cases?',
      canPickMany: true,
      matchOnDescription: true,
    },
  );
  if (!picked) return undefined;
  const probes = ['baseline', ...picked.map(({ label }) => label)];
  await memory.update(LAST_CHOICE, probes);
  return probes;
}
