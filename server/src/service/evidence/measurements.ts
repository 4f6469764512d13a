import { isDeepStrictEqual } from 'node:util';
import { memoize } from '../../base/collections';
import { unlessInputError } from '../../base/errors';
import type { Case } from '../../eval/cases/case';
import { readCaseFile } from '../../eval/cases/file';
import { casesIn } from '../../eval/cases/write';
import { changedCases } from '../../eval/cases/changed';
import type { Workspace } from '../workspace';
import { chooseRuns, distinctRuns, type ChosenRuns } from './choose';
import type { Digest } from './digest';
import { inWorkspace, isRunOf, type RunSubject } from './subject';

/** How long the runs are trusted not to have changed, for an editor that does not watch them for us. */
const TRUST_MS = 2000;

export interface Measured extends ChosenRuns {
  /** The cases that the user has written, or has accepted by now. */
  accepted: ReadonlySet<string>;
  /** The cases of each run that have since been corrected or deleted. */
  changed: ReadonlyMap<Digest, ReadonlySet<string>>;
}

interface Entry {
  subject: RunSubject;
  measured: Measured;
  since: number;
  isLoading: boolean;
}

const NOTHING: Measured = { runs: new Map(), ofProbes: [], accepted: new Set(), changed: new Map() };

function isSame(a: Measured, b: Measured): boolean {
  return (
    a.whole === b.whole &&
    a.logs === b.logs &&
    a.runs.size === b.runs.size &&
    [...a.runs].every(([tool, digest]) => b.runs.get(tool) === digest) &&
    a.ofProbes.length === b.ofProbes.length &&
    a.ofProbes.every(({ run }, index) => b.ofProbes[index]?.run === run) &&
    isDeepStrictEqual(a.accepted, b.accepted) &&
    [...a.changed].every(([run, ids]) => isDeepStrictEqual(ids, b.changed.get(run)))
  );
}

/** What the runs say of each toolset. It answers at once with what it knows, and reads in the background. */
class Measurements {
  /** Called when `of` would answer otherwise. */
  onChange?: () => void;
  onError?: (error: unknown) => void;
  private readonly entries = new Map<string, Entry>();
  private readonly loads = new Set<Promise<void>>();
  private version = 0;

  constructor(private readonly workspace: Workspace) {}

  /** Call it when a run has ended too: an editor need not watch the folder. */
  runsChanged(): void {
    this.version++;
    for (const entry of this.entries.values()) this.load(entry);
  }

  of(subject: RunSubject): Measured {
    const key = JSON.stringify([subject.project.root, subject.files, subject.pairedName]);
    const known = this.entries.get(key);
    const entry = known ?? { subject, measured: NOTHING, since: 0, isLoading: false };
    this.entries.set(key, entry);
    const isTrusted = this.workspace.files.isWatched || performance.now() - entry.since < TRUST_MS;
    if (!known || !isTrusted) this.load(entry);
    return entry.measured;
  }

  /** Undefined unless something is being read. */
  loading(): Promise<unknown> | undefined {
    return this.loads.size > 0 ? Promise.all(this.loads) : undefined;
  }

  private load(entry: Entry): void {
    if (entry.isLoading) return;
    const load = this.update(entry).finally(() => this.loads.delete(load));
    this.loads.add(load);
  }

  private async update(entry: Entry): Promise<void> {
    const before = entry.measured;
    entry.isLoading = true;
    while (entry.isLoading) {
      const { version } = this;
      entry.measured = await this.read(entry.subject).catch((error: unknown) => {
        this.onError?.(error);
        return NOTHING;
      });
      entry.isLoading = version !== this.version;
    }
    entry.since = performance.now();
    if (!isSame(before, entry.measured)) this.onChange?.();
  }

  private async read(subject: RunSubject): Promise<Measured> {
    const all = await this.workspace.host.runsIn(subject.project.root);
    const runs = all.filter((run) => !run.isBeingWritten && isRunOf(run, subject));
    if (!runs[0]) return NOTHING;
    const cases = this.casesAt(subject, runs[0].caseFile, (path) => casesIn(this.workspace.read(path)));
    const ids = cases && new Set(cases.map(({ id }) => id));
    const chosen = await chooseRuns(runs, (id) => ids?.has(id) ?? true);
    // To be compared with a run's cases, they must be read as it read them: by its tools.
    const asRun = new Map<string, Case[] | undefined>();
    const changesIn = (run: Digest): [Digest, Set<string>] => {
      const read = (path: string): Case[] =>
        readCaseFile(path, subject.project, this.workspace.read, [...run.definitions.values()]).cases;
      const current = asRun.get(run.caseFile) ?? this.casesAt(subject, run.caseFile, read);
      asRun.set(run.caseFile, current);
      return [run, changedCases(run.cases, current ?? run.cases)];
    };
    return {
      ...chosen,
      changed: new Map(distinctRuns(chosen).map(changesIn)),
      accepted: new Set(cases?.filter(({ origin }) => origin === undefined).map(({ id }) => id)),
    };
  }

  private casesAt({ project }: RunSubject, caseFile: string, read: (path: string) => Case[]): Case[] | undefined {
    const path = inWorkspace(this.workspace, project.root, caseFile);
    return path === undefined ? undefined : unlessInputError(() => read(path));
  }
}

export const measurementsOf = memoize((workspace: Workspace) => new Measurements(workspace));
