import * as z from 'zod';
import { groupBy } from '../../base/collections';
import { RUN_FILE_VERSION } from '../../eval/results/record';
import { isRunOfLogs } from '../../eval/results/record-parts';
import type { Digest } from './digest';

/** What a run is about, as its first line tells. Nothing in it can be trusted. */
export interface Outline {
  startedAt: string;
  toolset: { name: string; files: string[] };
  /** A public suite's run is about no toolset, whatever its name. */
  isSuite: boolean;
  isOfLogs: boolean;
  caseFile: string;
  caseIds: string[];
  probes: string[];
  /** Those that it could call on a real server. */
  liveTools: string[];
  /** By tool, the ids of the cases that expect it. */
  planned: Map<string, string[]>;
}

export interface StoredRun extends Outline {
  file: string;
  isBeingWritten: boolean;
  /** Reads the whole file, once. Undefined if it is damaged. */
  digest(): Promise<Digest | undefined>;
}

export function newestFirst(a: Outline, b: Outline): number {
  return a.startedAt === b.startedAt ? 0 : a.startedAt < b.startedAt ? 1 : -1;
}

const shape = z.object({
  version: z.number().max(RUN_FILE_VERSION),
  startedAt: z.string(),
  toolset: z.object({ name: z.string(), files: z.array(z.string()) }),
  suite: z.object({}).optional(),
  route: z.object({}).optional(),
  caseFile: z.string(),
  live: z.object({ tools: z.array(z.string()) }).optional(),
  settings: z.object({ probes: z.array(z.string()) }),
  cases: z.array(z.object({ id: z.string(), expect: z.array(z.object({ tool: z.string() })) })),
});

/** Undefined for the first line of a file that is no run of this version. */
export function runOutlineOf(header: unknown): Outline | undefined {
  const { data } = shape.safeParse(header);
  if (!data) return undefined;
  const { startedAt, toolset, suite, caseFile, cases } = data;
  const uses = cases.flatMap(({ id, expect }) => expect.map(({ tool }) => ({ id, tool })));
  const planned = new Map(
    [...groupBy(uses, ({ tool }) => tool)].map(([tool, own]) => [tool, [...new Set(own.map(({ id }) => id))]]),
  );
  return {
    startedAt,
    toolset,
    isSuite: suite !== undefined,
    isOfLogs: isRunOfLogs(data),
    caseFile,
    caseIds: cases.map(({ id }) => id),
    probes: data.settings.probes,
    liveTools: data.live?.tools ?? [],
    planned,
  };
}
