import { parse } from 'jsonc-parser';
import type { Json } from '../../base/json';
import type { Agent } from '../cases/case';
import { ModelFault } from '../../models/fault';
import type { ModelRequest, RequestSettings } from '../../models/model';
import type { Dispatcher } from '../runner/dispatcher';

/** The agent's sampling applies, but a draft makes no call and is longer than one. */
export function draftingSettings({ request = {} }: Agent): RequestSettings {
  const {
    tool_choice,
    parallel_tool_calls,
    max_tokens,
    max_completion_tokens,
    max_output_tokens,
    stop,
    response_format,
    ...settings
  } = request;
  return settings;
}

/** The JSON of a reply, read past the reasoning, fences and prose that models put around it. */
export function jsonIn(reply: string): Json | undefined {
  const answer = reply.split('</think>').at(-1) ?? '';
  const start = answer.search(/\{\s*"|\[\s*[{"]/);
  return start < 0 ? undefined : (parse(answer.slice(start)) as Json | undefined);
}

/** Only with a `repeat` number is the reply cached. */
export async function askForText(
  request: ModelRequest,
  dispatcher: Dispatcher,
  repeat?: number,
): Promise<string | ModelFault> {
  let answer = await dispatcher.ask(request, repeat);
  // Not every compatible server takes a schema for its reply.
  if (answer instanceof ModelFault && answer.cause === 'rejected-request')
    answer = await dispatcher.ask({ ...request, replySchema: undefined }, repeat);
  return answer instanceof ModelFault ? answer : answer.reply.text;
}
