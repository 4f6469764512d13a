import * as z from 'zod';
import { idSchema, messagesOf } from './messages';
import type { Recording } from './recording';
import { asMessages, entrySchema, type Entry } from './responses';

const EMPTY = 'This conversation has no messages.';
const FRAGMENT = 'This continues an earlier response, and cannot be judged without it. Log all its items in one list.';

export function recordingOf(entries: readonly Entry[]): Recording {
  return { messages: messagesOf(asMessages(entries)), end: 'finished' };
}

const entries = z.array(entrySchema).min(1, EMPTY);
const labels = z.object({ id: idSchema.nullish(), scenario: idSchema.nullish(), model: z.string().nullish() });

function labelled(logged: readonly Entry[], { id, scenario, model }: z.infer<typeof labels>): Recording {
  return { ...recordingOf(logged), id: id ?? undefined, scenario: scenario ?? undefined, model: model ?? undefined };
}

export const bareConversationSchema = entries.transform(recordingOf);

export const conversationSchema = labels.extend({ messages: entries }).transform((log) => labelled(log.messages, log));

const asInput = (input: unknown): unknown =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : (input ?? []);

/** A request of the Responses API, its response, or both in one object. */
export const exchangeSchema = labels
  .extend({
    input: z.preprocess(asInput, z.array(entrySchema, '`input` must be text or a list of items.')),
    output: z.preprocess((output) => output ?? [], z.array(entrySchema)),
    previous_response_id: z.null(FRAGMENT).optional(),
  })
  .refine(({ input, output }) => input.length + output.length > 0, EMPTY)
  .transform((log) => labelled([...log.input, ...log.output], log));
