import * as z from 'zod/mini';
import { isObject, type Json, type JsonObject } from '../../server/src/base/json';
import type { TrialKey } from '../../server/src/eval/results/record-parts';

const REMEDIES = ['setKey', 'selectModel', 'usePromptMode'] as const;

const text = z.string();
const texts = z.array(text);
/** A page that outlives the run on show, and so has a toolset of its own. */
const about = z.optional(z.enum(['try', 'improve']));
const calls = z.array(
  z.object({ tool: text, args: z.optional(z.record(text, z.custom<Json>())), free: z.optional(texts) }),
);
/** The server holds the rest of a message to the format of a case file. */
const message = z.looseObject({ role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']) });

const sentCalls = z.array(
  z.object({ tool: text, args: z.union([text, z.custom<JsonObject>(isObject)]), failed: z.optional(z.boolean()) }),
);

const caseEdit = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['accept', 'delete']), case: text }),
  z.object({
    type: z.literal('also'),
    case: text,
    sent: z.optional(z.array(z.object({ tool: text, args: z.custom<JsonObject>(isObject) }))),
    calls: z.optional(calls),
    free: z.optional(z.array(z.object({ tool: text, parameter: text }))),
    via: z.optional(texts),
    before: z.optional(texts),
    confirm: z.optional(z.boolean()),
    settles: z.optional(z.boolean()),
  }),
  z.object({
    type: z.literal('add'),
    user: text,
    messages: z.optional(z.array(message)),
    results: z.optional(z.record(text, z.custom<Json>())),
    expect: calls,
    attempt: z.optional(z.object({ calls: sentCalls, retries: sentCalls })),
  }),
]);

export const actionFormat = z.discriminatedUnion('type', [
  z.object({
    type: z.enum([
      'ready',
      'benchmark',
      'benchmarkLive',
      'chooseProbes',
      'cancel',
      'openExample',
      'showLog',
      // These also try the refused benchmark again, which `mend` does not.
      ...REMEDIES,
      'exportHtml',
      'startImprove',
      'retryImprove',
      'improveMore',
      'undoImprove',
      'dismissImprove',
    ]),
  }),
  z.object({ type: z.literal('mend'), remedy: z.enum(REMEDIES) }),
  z.object({ type: z.enum(['runAgain', 'openCases']), about }),
  z.object({ type: z.literal('reveal'), tool: text, parameter: z.optional(text), focus: z.boolean(), about }),
  z.object({ type: z.literal('revealCase'), case: text }),
  z.object({ type: z.literal('rerun'), cases: texts.check(z.minLength(1)), probes: texts }),
  z.object({ type: z.literal('editCase'), edit: caseEdit }),
  z.object({
    type: z.literal('copyCurl'),
    trial: z.object({
      case: text,
      probe: z.custom<TrialKey['probe']>((id) => typeof id === 'string'),
      variant: z.nullable(text),
      repeat: z.number(),
    }),
  }),
  z.object({ type: z.literal('try'), user: text, live: z.optional(z.enum(['read', 'all'])) }),
  // Without a file, the user is asked for one.
  z.object({ type: z.literal('openRun'), file: z.optional(text) }),
  // Opens `after` with `before` as its baseline.
  z.object({ type: z.literal('compare'), before: text, after: text }),
  // Shows the cost. Nothing is sent before `startImprove`.
  z.object({ type: z.literal('improve'), tool: text }),
  z.object({ type: z.literal('acceptImprove'), candidate: z.int() }),
]);
