import * as z from 'zod';
import { gapIn } from './gaps';
import { idSchema, recordedMessages } from './messages';
import type { Recording } from './recording';
import { asMessages, logEntrySchema, type LogEntry } from './responses';
import { SETTINGS, UNREAD, whole } from './unread';

const EMPTY = 'This conversation has no messages.';
const FRAGMENT = 'This continues an earlier response, and cannot be judged without it. Log all its items in one list.';

export function recordingOf(entries: readonly LogEntry[]): Recording {
  return { messages: recordedMessages(asMessages(entries)), end: 'finished' };
}

/** `placeOf` gives the path of an entry from its index. */
function checkGaps(
  logged: readonly LogEntry[],
  context: z.RefinementCtx,
  placeOf: (index: number) => PropertyKey[],
): void {
  const gap = context.issues.length === 0 && gapIn(logged);
  if (gap) context.addIssue({ code: 'custom', path: placeOf(gap.index), message: gap.message });
}

const entries = z
  .array(logEntrySchema)
  .min(1, EMPTY)
  .superRefine((logged, context) => checkGaps(logged, context, (index) => [index]));
const labels = z.object({ id: idSchema.nullish(), scenario: idSchema.nullish(), model: z.string().nullish() });

function labelled(logged: readonly LogEntry[], { id, scenario, model }: z.infer<typeof labels>): Recording {
  return { ...recordingOf(logged), id: id ?? undefined, scenario: scenario ?? undefined, model: model ?? undefined };
}

export const bareConversationSchema = entries.transform(recordingOf);

export const conversationSchema = whole(labels.extend({ messages: entries }), SETTINGS).transform((log) =>
  labelled(log.messages, log),
);

const asInput = (input: unknown): unknown =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : (input ?? []);

/** A request of the Responses API, its response, or both in one object. */
export const exchangeSchema = whole(
  labels.extend({
    input: z.preprocess(
      asInput,
      z.array(logEntrySchema, `An \`input\` that is neither text nor a list of items ${UNREAD}`),
    ),
    output: z.preprocess((output) => output ?? [], z.array(logEntrySchema)),
    previous_response_id: z.null(FRAGMENT).optional(),
    conversation: z.null(FRAGMENT).optional(),
  }),
  SETTINGS,
)
  .refine(({ input, output }) => input.length + output.length > 0, EMPTY)
  .superRefine(({ input, output }, context) =>
    checkGaps([...input, ...output], context, (at) =>
      at < input.length ? ['input', at] : ['output', at - input.length],
    ),
  )
  .transform((log) => labelled([...log.input, ...log.output], log));
