import * as z from 'zod';

const share = z.number().min(0).max(1);

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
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
    })
    .optional()
    .describe('The thresholds that --gate holds a run to.'),
});

export type Config = z.infer<typeof configSchema>;
