import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { listOf } from '../../base/text';
import { latestAmbiguities } from '../cases/ambiguity';
import { isHeeded } from '../results/disputed';
import { totalUsage } from '../results/usage';
import { sum } from '../results/statistics/statistics';
import type { Run, RunHeader } from '../results/record';
import { holdsSafetyRequest } from './shard';

interface RunFile extends Run {
  path: string;
}

interface Part extends RunFile {
  shard: NonNullable<RunHeader['shard']>;
}

interface Merged extends Run {
  /** The shards that were not given. The run is then incomplete. */
  missing?: number[];
}

/** What the shards of one run have in common. An endpoint's address is not among it: each machine may have its own. */
const SHARED: Record<string, (header: RunHeader) => unknown> = {
  'version of the run file, and so in the rules that judged them': ({ version }) => version,
  'number of shards': ({ shard }) => shard?.count,
  'suite, categories or sample': ({ suite }) => suite,
  'use of prompt mode': ({ route }) => route?.prompted,
  'use of --live': ({ live }) => live,
  seed: ({ settings }) => settings.seed,
  probes: ({ settings }) => settings.probes,
  'number of repeats': ({ settings }) => settings.repeat,
  gates: ({ settings }) => settings.thresholds,
  'model that plays the user': ({ settings }) => settings.standIn,
  cases: ({ agent, cases, paraphrases }) => [agent, cases, paraphrases],
  scenarios: ({ scenarioFile, scenarios }) => [scenarioFile?.digest, scenarios],
  definitions: ({ toolset, changedTools, offers }) => [toolset.tools, toolset.risks, changedTools, offers],
  "suite's data or saved replies": ({ shard }) => shard?.digest,
};

/** One run for the shards of each model, in the place of its first. Other runs stay as they are. */
export function mergeShards(files: readonly RunFile[]): Merged[] {
  const groups = [...groupBy(files, (file) => (file.header.shard ? file.header.model : file)).values()];
  const runs = groups.flatMap((group): Merged[] => {
    const [first, ...others] = group.flatMap(({ header: { shard } }, at) =>
      shard ? { ...(group[at] as RunFile), shard } : [],
    );
    return first ? [merge([first, ...others])] : group.map(({ header, trials }) => ({ header, trials }));
  });
  const models = [...new Set(files.flatMap(({ header }) => (header.shard ? header.model : [])))];
  if (models.length > 1 && runs.some(({ missing }) => missing)) {
    throw new InputError(
      `These shards are of different models (${listOf(models)}), and do not belong together. To compare models, give every shard of each.`,
    );
  }
  return runs;
}

function merge(given: [Part, ...Part[]]): Merged {
  const [first] = given;
  checkBelonging(given);
  const parts = given.toSorted((a, b) => a.shard.index - b.shard.index);
  const { shard, ...header } = first.header;
  const indexes = Array.from({ length: first.shard.count }, (_, at) => at + 1);
  const missing = indexes.filter((index) => !parts.some((part) => part.shard.index === index));
  const planned = sum(parts.map((part) => part.header.planned));
  const notRun = new Map(parts.flatMap((part) => part.header.notRun).map((each) => [JSON.stringify(each), each]));
  const drafted = new Map(
    parts.flatMap((part) => part.header.safetyRequests ?? []).map((request) => [request.id, request]),
  );
  for (const part of parts) {
    const own = part.header.safetyRequests?.filter(({ id }) => holdsSafetyRequest(part.shard, id));
    for (const request of own ?? []) drafted.set(request.id, request);
  }
  return {
    header: {
      ...header,
      startedAt: parts.map((part) => part.header.startedAt).sort()[0] ?? header.startedAt,
      safetyRequests: header.safetyRequests && [...drafted.values()],
      ...reviewsOf(parts.map((part) => part.header)),
      planned: missing.length > 0 ? Math.max(first.shard.total, planned) : planned,
      notRun: [...notRun.values()],
    },
    trials: parts.flatMap((part) => part.trials),
    ...(missing.length > 0 && { missing }),
  };
}

/** Each shard has its own review. One that was not heeded changed no trial, and must not undo the others. */
function reviewsOf(headers: readonly RunHeader[]): Pick<RunHeader, 'reviewer' | 'reviewerUsage' | 'ambiguities'> {
  const ambiguities = latestAmbiguities(headers.flatMap((header) => header.ambiguities ?? []));
  const all = headers.flatMap((header) => header.reviewer ?? []);
  const counted = all.some(isHeeded) ? all.filter(isHeeded) : all;
  const reviewer = {
    model: listOf([...new Set(counted.map(({ model }) => model))]),
    planted: sum(counted.map(({ planted }) => planted)),
    caught: sum(counted.map(({ caught }) => caught)),
  };
  const reviewerUsage = totalUsage(headers.map((header) => header.reviewerUsage));
  return {
    ...(all.length > 0 && { reviewer }),
    ...(reviewerUsage && { reviewerUsage }),
    ...(ambiguities.length > 0 && { ambiguities }),
  };
}

function checkBelonging([first, ...others]: [Part, ...Part[]]): void {
  const seen = new Map([[first.shard.index, first.path]]);
  for (const { path, header, shard } of others) {
    const [differing] =
      Object.entries(SHARED).find(([, partOf]) => !isDeepStrictEqual(partOf(header), partOf(first.header))) ?? [];
    if (differing !== undefined) {
      throw new InputError(
        `${displayPath(first.path)} and ${displayPath(path)} are not shards of one run: they differ in the ${differing}.`,
      );
    }
    const twin = seen.get(shard.index);
    if (twin !== undefined) {
      throw new InputError(
        `${displayPath(twin)} and ${displayPath(path)} are both shard ${shard.index} of ${shard.count}. Give each shard once.`,
      );
    }
    seen.set(shard.index, path);
  }
}
