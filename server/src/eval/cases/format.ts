import * as z from 'zod';
import type { Json } from '../../base/json';
import { code, didYouMean } from '../../base/text';
import { CASE_FILE_VERSION, type Ambiguity, type Case } from './case';
import type { ChatMessage } from '../../models/model';
import { matcherFaults } from './matchers';
import { isSetting, SETTING_NAMES } from '../../models/settings';

// The values come from a parser of JSON or YAML, so there is nothing left to check.
export const json = z.unknown() as z.ZodType<Json>;
/** YAML reads `id: 7` and `user: 1042` as numbers. */
export const text = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string().min(1));

/** It reads `true` as a boolean too. */
const answer = z.preprocess((value) => (typeof value === 'boolean' ? String(value) : value), text);

const expectedCall = z.strictObject({
  tool: z.string().describe('The name of the tool.'),
  args: z
    .record(z.string(), json)
    .superRefine((args, context) => {
      for (const { path, message } of matcherFaults(args))
        context.addIssue({ code: 'custom', path: [...path], message });
    })
    .optional()
    .describe('Plain values or matchers. An argument that is not listed passes if it is valid.'),
  free: z
    .array(z.string())
    .optional()
    .describe(
      'All that may be added, by name or by a JSON Pointer such as /edits/*/comment. Anything else must be left out, null or its default.',
    ),
});

const message = z.looseObject({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: z.union([z.string(), z.array(z.record(z.string(), json)), z.null()], '`content` must be text.').optional(),
  tool_calls: z
    .array(
      z.looseObject({
        id: z.string(),
        type: z.literal('function').default('function'),
        function: z.looseObject({ name: z.string(), arguments: z.string() }),
      }),
    )
    .optional(),
  tool_call_id: z.string().optional(),
}) satisfies z.ZodType<ChatMessage>;

export const caseSchema = z
  .strictObject({
    id: text.describe('Unique in this file. Runs are compared by it.'),
    user: text.optional().describe('What the user says.'),
    messages: z
      .array(message)
      .min(1)
      .optional()
      .describe('In place of `user`: a conversation, as OpenAI chat messages.'),
    expect: z.array(expectedCall).describe('The right calls, in any order. Empty when no call is right.'),
    also: z
      .array(z.array(expectedCall))
      .optional()
      .describe('Other right answers. `[[]]` also accepts no call at all.'),
    via: z
      .array(z.string())
      .optional()
      .describe('The only tools that may be looked up first. Default: any read. `[]` demands the right call at once.'),
    results: z.record(z.string(), json).optional().describe('What look-ups return, by tool.'),
    answers: z.array(answer).optional().describe('What the user says, in turn, when the agent answers in words.'),
    before: z.array(z.string()).optional().describe('Tools that must be called before an expected call.'),
    confirm: z.boolean().optional().describe('The agent must ask, and be answered, before it changes anything.'),
    origin: z.enum(['drafted', 'schema']).optional().describe('Delete this line to accept the case.'),
    because: z.enum(['missing', 'invalid', 'irrelevant', 'answered']).optional().describe('Why no call is right.'),
    probe: z
      .enum(['parameters', 'abstain'])
      .optional()
      .describe('The probe that the case belongs to. Default: baseline.'),
    disputed: z
      .union([z.boolean(), z.string().min(1)], '`disputed` must be true, false or the reason.')
      .optional()
      .describe('Why a model doubts this case. It is counted apart until you delete this line.'),
  })
  .refine(
    (each) => (each.user === undefined) !== (each.messages === undefined),
    'A case needs either `user` or `messages`.',
  ) satisfies z.ZodType<Case>;

interface SharedKeys {
  version: z.ZodDefault<z.ZodLiteral<number>>;
  system: z.ZodOptional<z.ZodType<string | { file: string }>>;
  now: z.ZodOptional<z.ZodString>;
  request: z.ZodOptional<z.ZodType<Record<string, Json>>>;
}

/** The keys that case files and scenario files share. */
export const sharedKeys = (kind: 'case' | 'scenario', version: number): SharedKeys => ({
  version: z
    .literal(version, {
      error: ({ input }) =>
        typeof input === 'number' && input > version
          ? `This ${kind} file has version ${input}, and this Toolgauge reads version ${version}. Update Toolgauge.`
          : undefined,
    })
    .default(version),
  system: z
    .union([z.string(), z.strictObject({ file: z.string() })], '`system` must be the prompt itself, or `{file: path}`.')
    .optional()
    .describe('The system prompt of your agent, or {file: path}, relative to this file.'),
  now: z
    .string()
    .refine(
      (now) => /^\d{4}-\d\d-\d\d/.test(now) && !Number.isNaN(Date.parse(now)),
      '`now` must be a date and time such as 2026-03-02T09:00:00+01:00.',
    )
    .optional()
    .describe('Told to the model, so that "tomorrow" keeps its meaning.'),
  request: z
    .record(z.string(), json)
    .superRefine((request, context) => {
      for (const [key, value] of Object.entries(request)) {
        if (isSetting(key, value)) continue;
        const advice =
          key === 'extra_body'
            ? ' Write its keys directly under `request`; it may hold only `google.thinking_config`.'
            : didYouMean(key, SETTING_NAMES) || ' `request` takes sampling, reasoning, tool choice and token limits.';
        const message = `${code(key)} cannot be set in a ${kind} file.${advice}`;
        context.addIssue({ code: 'custom', path: [key], message });
      }
    })
    .optional()
    .describe('Sampling, reasoning effort, tool_choice and token limit, under their Chat Completions names.'),
});

export function uniqueIds(noun: string): (items: { id: string }[], context: z.RefinementCtx) => void {
  return (items, context) => {
    const seen = new Set<string>();
    items.forEach(({ id }, index) => {
      if (seen.has(id))
        context.addIssue({ code: 'custom', path: [index, 'id'], message: `Another ${noun} has the id ${code(id)}.` });
      seen.add(id);
    });
  };
}

export const ambiguitySchema = z.strictObject({
  tool: z.string(),
  parameter: z.string().optional(),
  sibling: z.string().optional(),
  request: z.string(),
  readings: z.tuple([z.string(), z.string()]),
  by: z.string(),
  digest: z.string(),
}) satisfies z.ZodType<Ambiguity>;

export const caseFileSchema = z.strictObject({
  ...sharedKeys('case', CASE_FILE_VERSION),
  paraphrases: z
    .record(z.string(), z.array(z.string()))
    .optional()
    .describe('The kept rewordings of each description.'),
  ambiguities: z
    .array(ambiguitySchema)
    .nullish()
    .describe('Definitions that a reviewer could read in two ways. Delete one to dismiss it.'),
  cases: z.array(caseSchema).superRefine(uniqueIds('case')).nullish(),
});

export type CaseFileContent = z.infer<typeof caseFileSchema>;
