import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { groupBy } from '../../base/collections';
import { MAX_FILE_BYTES } from '../../base/files';
import { tryParseJson } from '../../base/json';
import { RUN_FILE_VERSION } from '../../eval/results/record';

/** What a run is about, as its first line tells. Nothing in it can be trusted. */
export interface Outline {
  startedAt: string;
  toolset: { name: string; files: string[] };
  /** A public suite's run is about no toolset, whatever its name. */
  isSuite: boolean;
  caseFile: string;
  caseIds: string[];
  probes: string[];
  /** By tool, the ids of the cases that expect it. */
  planned: Map<string, string[]>;
}

const shape = z.object({
  version: z.number().max(RUN_FILE_VERSION),
  startedAt: z.string(),
  toolset: z.object({ name: z.string(), files: z.array(z.string()) }),
  suite: z.object({}).optional(),
  caseFile: z.string(),
  settings: z.object({ probes: z.array(z.string()) }),
  cases: z.array(z.object({ id: z.string(), expect: z.array(z.object({ tool: z.string() })) })),
});

async function firstLine(file: string): Promise<string> {
  const input = createReadStream(file, { end: MAX_FILE_BYTES });
  try {
    for await (const line of createInterface({ input })) return line;
    return '';
  } finally {
    input.destroy();
  }
}

export async function readHeader(file: string): Promise<unknown> {
  return tryParseJson(await firstLine(file).catch(() => ''));
}

/** Undefined for a file that cannot be read, or is no run of this version. */
export async function readOutline(file: string): Promise<Outline | undefined> {
  const { data } = shape.safeParse(await readHeader(file));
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
    caseFile,
    caseIds: cases.map(({ id }) => id),
    probes: data.settings.probes,
    planned,
  };
}
