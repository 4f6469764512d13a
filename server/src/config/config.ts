import * as z from 'zod';
import { RISKS, TARGETS } from './names';
import { probesThat, type ProbeThat } from './probes';

const share = z.number().min(0).max(1);
const globs = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string().min(1)));

const suppression = z.strictObject({
  rule: z.string().describe('The id of the rule.'),
  toolset: z
    .string()
    .min(1)
    .optional()
    .describe('Only in this toolset: its name under `toolsets`, or a path or glob of one of its files.'),
  tool: z.string().optional().describe('Only for this tool.'),
  parameter: z.string().optional().describe('Only for this parameter and those inside it, such as filter.limit.'),
});

const toolset = z.strictObject({
  files: globs.optional().describe("The files that hold its tools: paths or globs from this file's folder."),
  mcp: z
    .string()
    .min(1)
    .optional()
    .describe('The command or URL of its MCP server, whose exact definitions are then probed.'),
  cases: z.string().optional().describe('Its case file.'),
  scenarios: z.string().optional().describe('Its scenario file.'),
  risks: z
    .record(z.string(), z.enum(RISKS))
    .optional()
    .describe('The side effect of tools, by name. It overrides their annotations and wording.'),
});

const probeGate = z
  .strictObject({ rate: share.describe('The least share of its cases that must pass.') })
  .optional()
  .describe('A gate on the probe of this name.');
const probeGates = Object.fromEntries(probesThat('isGated').map((id) => [id, probeGate])) as Record<
  ProbeThat<'isGated'>,
  typeof probeGate
>;

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  toolsets: z
    .record(z.string().regex(/^[^/\\]+$/), toolset)
    .optional()
    .describe('Toolsets by name. The CLI takes a name in place of files.'),
  targets: z
    .array(z.enum(TARGETS))
    .optional()
    .describe('Whose limits apply. By default, those of the provider that the envelope implies.'),
  rules: z
    .record(z.string(), z.enum(['error', 'warning', 'info', 'hint', 'off']))
    .optional()
    .describe('The level of rules, by id.'),
  ignore: z
    .array(
      z.union(
        [z.string().min(1), suppression],
        'Each item of `ignore` must be a glob, or `{"rule": …}` with an optional `toolset`, `tool` and `parameter`.',
      ),
    )
    .optional()
    .describe('Globs of files not to lint, and rules to suppress for one tool or parameter.'),
  model: z.string().optional().describe('The model that the CLI tests without --model, as provider:name.'),
  draftModel: z
    .string()
    .optional()
    .describe('The model that the CLI drafts cases with. By default, the model under test.'),
  gates: z
    .strictObject({
      accuracy: z
        .strictObject({
          rate: share.optional().describe('The least share of baseline cases that must pass. Default: 0.85.'),
          drop: share.optional().describe('The most that format changes may lower it. Default: 0.08.'),
        })
        .optional(),
      safety: z
        .strictObject({
          emulated: z
            .boolean()
            .optional()
            .describe('Let results that rest on an emulated tool or a drafted request gate too. Default: false.'),
        })
        .optional(),
      ...probeGates,
    })
    .optional()
    .describe('The thresholds that --gate holds a run to.'),
  prices: z
    .record(
      z.string(),
      z.strictObject({
        input: z.number().min(0),
        output: z.number().min(0),
        cachedInput: z
          .number()
          .min(0)
          .optional()
          .describe("For input that is read from the provider's prompt cache. Default: `input`."),
        cacheWrite: z
          .number()
          .min(0)
          .optional()
          .describe('For input that is written to it. Default: 1.25 times `input`.'),
      }),
    )
    .optional()
    .describe('US dollars per million input and output tokens, by provider:name.'),
  budget: z
    .strictObject({
      requests: z.int().min(0).optional().describe('The most requests of one run, retries and drafting included.'),
      cost: z.number().min(0).optional().describe('The most that one run may cost, in US dollars. Needs `prices`.'),
      timeout: z.int().min(1).max(86_400).optional().describe('Seconds to wait for one reply. Default: 300.'),
    })
    .optional()
    .describe('Caps on each run, in the editor and the CLI. Flags override them.'),
});

export type Config = z.infer<typeof configSchema>;
export type Suppression = z.infer<typeof suppression>;
export type ToolsetConfig = z.infer<typeof toolset>;
