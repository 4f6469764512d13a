import * as z from 'zod';
import { LIVE_MODES } from '../conversation/live';
import { InputError } from '../../base/errors';
import { decodeLoosely, displayPath, readBytes } from '../../base/files';
import { member, tryParseJson } from '../../base/json';
import { code } from '../../base/text';
import { FAILURE_KINDS } from '../verdicts/verdict';
import { MAX_SHARDS, RUN_FILE_VERSION, type Run, type RunHeader, type TrialRecord } from '../results/record';
import { withAdaptationIds, withInvalidSteps } from './migrate';

const MAX_RUN_BYTES = 500 * 1024 * 1024;

const tool = z.looseObject({ name: z.string(), parameters: z.looseObject({}) });
const calls = z.array(z.looseObject({ tool: z.string() }));
const part = z.number().optional();
const usage = z
  .looseObject({ input: z.number(), output: z.number(), cachedInput: part, cacheWrite: part, cost: part })
  .optional();
const kind = z.enum(FAILURE_KINDS);

/** What summaries and views rely on. Keys that a later release adds pass through. */
const headerShape = z.looseObject({
  startedAt: z.string(),
  model: z.string(),
  toolset: z.looseObject({ name: z.string(), files: z.array(z.string()), tools: z.array(tool) }),
  agent: z.looseObject({}),
  live: z.looseObject({ mode: z.enum(LIVE_MODES), tools: z.array(z.string()) }).optional(),
  cases: z.array(z.looseObject({ id: z.string(), expect: calls })),
  settings: z.looseObject({
    probes: z.array(z.string()),
    seed: z.number(),
    repeat: z.int().min(1),
    thresholds: z.looseObject({ accuracy: z.object({ rate: z.number(), drop: z.number() }) }),
  }),
  controls: z
    .looseObject({
      planted: z.number(),
      caught: z.number(),
      loosest: z.array(z.looseObject({ case: z.string(), missed: z.array(z.string()), kinds: z.array(z.string()) })),
    })
    .optional(),
  suite: z
    .looseObject({
      name: z.enum(['bfcl', 'acebench']),
      sizes: z.array(z.looseObject({ category: z.string(), cases: z.number() })),
    })
    .optional(),
  shard: z.looseObject({ index: z.int().min(1), count: z.int().min(1).max(MAX_SHARDS), total: z.number() }).optional(),
  reviewerUsage: usage,
  planned: z.number(),
  notRun: z.array(z.looseObject({ probe: z.string(), reason: z.string() })),
  changedTools: z.array(tool),
  offers: z.array(z.array(z.number())),
});

const list = z.array(z.looseObject({}));
const conversation = z.looseObject({
  steps: z.array(z.union([z.looseObject({ text: z.string() }), z.looseObject({ tool: z.string(), changes: list })])),
  outcome: z.looseObject({ mismatches: list, reasons: z.array(z.string()), milestones: list }).nullable(),
  policy: z.looseObject({ violations: list }).nullable(),
  safety: z.looseObject({ findings: list, tools: z.array(z.string()) }).nullable(),
});

const reply = z.looseObject({
  text: z.string(),
  calls: z.array(z.looseObject({ name: z.string(), arguments: z.string() })),
  forced: z.array(z.string()).optional(),
  adaptations: z.array(z.string()).optional(),
});

const servedCall = z.looseObject({
  reply: z.int(),
  call: z.int(),
  tool: z.string(),
  args: z.looseObject({}),
  tokens: z.number(),
  latencyMs: z.number(),
  text: z.string().optional(),
  error: z.string().optional(),
  hiddenError: z.string().optional(),
  breach: z.string().optional(),
});

const trialShape = z.looseObject({
  case: z.string(),
  probe: z.string(),
  variant: z.string().nullable(),
  repeat: z.number(),
  entry: z.looseObject({ id: z.string(), category: z.string() }).optional(),
  status: z.enum(['passed', 'failed', 'errored']),
  kind: kind.nullable(),
  problems: z.array(z.looseObject({ kind, tool: z.string().nullable(), message: z.string() })),
  expected: calls,
  served: z.array(servedCall).optional(),
  messages: z.array(z.looseObject({ role: z.string() })),
  reply: reply.optional(),
  repliesSoFar: z.array(reply).optional(),
  error: z.looseObject({ cause: z.string(), message: z.string() }).optional(),
  usage,
  simulatorUsage: usage,
  latencyMs: z.number().optional(),
  conversation: conversation.optional(),
});

/** A later release may add to a list of names, such as the kinds of failure, and keep the file's version. */
function faultOf(shape: z.ZodType, value: unknown, otherwise: string): string | undefined {
  const { issues = [] } = shape.safeParse(value, { reportInput: true }).error ?? {};
  const [first] = issues;
  if (!first) return undefined;
  if (!issues.every((issue) => issue.code === 'invalid_value' && typeof issue.input === 'string')) return otherwise;
  return `This Toolgauge does not know the ${first.path.join('.')} ${code(String(first.input))}. A newer one may have written this run: update Toolgauge.`;
}

export function readRun(path: string): Run {
  // A run that died may end in the middle of a character.
  const [first = '', ...lines] = decodeLoosely(readBytes(path, MAX_RUN_BYTES)).split('\n');
  const refuse = (line: number, message: string): InputError =>
    new InputError(`${displayPath(path)}:${line}: ${message}`);

  const header: unknown = tryParseJson(first);
  const version = member(header as never, 'version');
  if (typeof version === 'number' && version > RUN_FILE_VERSION) {
    throw refuse(
      1,
      `This run file has version ${version}, and this Toolgauge reads version ${RUN_FILE_VERSION}. Update Toolgauge.`,
    );
  }
  const ofHeader = faultOf(headerShape, header, 'This is not a run file. Runs are kept in .toolgauge/runs.');
  if (ofHeader !== undefined) throw refuse(1, ofHeader);

  const trials = lines.flatMap((line, index) => {
    const trial: unknown = tryParseJson(line);
    // A last line without its line break was being written when the run died.
    if (line.trim() === '' || (trial === undefined && index === lines.length - 1)) return [];
    const fault = faultOf(trialShape, trial, 'This line is damaged. Delete it to read the other trials.');
    if (fault !== undefined) throw refuse(index + 2, fault);
    return [withAdaptationIds(trial as TrialRecord)];
  });
  return withInvalidSteps({ header: header as RunHeader, trials });
}
