import type * as z from 'zod';
import type { Json } from '../../../base/json';
import { truncate } from '../../../base/text';
import { TooSlow } from '../../../base/time-limit';
import { systemPrompt } from '../../cases/case';
import type { Risk } from '../../../config/names';
import { demand, Unfair } from '../../drafting/kind';
import type { DraftLanguage } from '../../drafting/language';
import { askForText, draftingSettings, jsonIn } from '../../drafting/reply';
import { ModelFault } from '../../../models/fault';
import type { ChatMessage, ModelRequest } from '../../../models/model';
import type { Dispatcher } from '../../runner/dispatcher';
import { SourceFile } from '../../../base/syntax/source';
import { parseTyped } from '../../../base/syntax/typed';
import type { ToolDefinition } from '../../../tools/definition';
import { riskOf, type ScenarioContext } from '../context';

const MAX_ROUNDS = 3;

/** Its `set` is what the file holds so far. */
export interface ScenarioJob extends ScenarioContext {
  /** How many scenarios each writing tool should have. */
  perTool: number;
  language: DraftLanguage;
}

export const riskIn = (job: ScenarioJob, tool: string): Risk => riskOf(job, tool) ?? 'write';

export const definitionText = ({ name, description, parameters }: ToolDefinition): string =>
  JSON.stringify({ name, description, parameters });

/** A draft as the file would give it back. Throws `Unfair` for one that would make the file unreadable. */
export function readAs<T>(schema: z.ZodType<T>, draft: object): T {
  const { value, problems } = parseTyped(new SourceFile('draft.json', JSON.stringify(draft)), schema);
  demand(value !== undefined && problems.length === 0, problems[0]?.message ?? '');
  return value;
}

/** What all requests of a step share comes first, so that a prompt cache holds it. */
export function requestOf({ set }: ScenarioJob, system: string, parts: readonly string[]): ModelRequest {
  const told = [systemPrompt(set.agent), set.policy.text].filter(Boolean).join('\n\n');
  const content = [...(told ? [`The assistant is told this:\n"""\n${told}\n"""`] : []), ...parts].join('\n\n');
  return { system, messages: [{ role: 'user', content }], tools: [], settings: draftingSettings(set.agent) };
}

/** Asks until `accept` takes the reply, telling the model why it threw `Unfair`. In the end it gives that error. */
export async function askUntilAccepted<T>(
  request: ModelRequest,
  dispatcher: Dispatcher,
  accept: (written: Json) => T | Promise<T>,
): Promise<T | Unfair> {
  let correction: ChatMessage[] = [];
  for (let round = 1; ; round++) {
    const reply = await askForText({ ...request, messages: [...request.messages, ...correction] }, dispatcher);
    if (reply instanceof ModelFault && reply.cause !== 'cut-off') throw reply;
    const written = reply instanceof ModelFault ? undefined : jsonIn(reply);
    try {
      demand(!(reply instanceof ModelFault), 'the reply was too long, and was cut off.');
      demand(written !== undefined, 'the reply was not the JSON that was asked for.');
      return await accept(written);
    } catch (thrown) {
      const error = thrown instanceof TooSlow ? new Unfair(thrown.message) : thrown;
      if (!(error instanceof Unfair)) throw error;
      if (round === MAX_ROUNDS) return error;
      correction = [
        { role: 'assistant', content: JSON.stringify(written ?? {}) },
        { role: 'user', content: `That was refused: ${truncate(error.message, 600)}\nWrite it again, whole.` },
      ];
    }
  }
}
