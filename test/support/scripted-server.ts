import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { leavesOf, type Json } from '../../server/src/base/json';
import { escapeRegExp } from '../../server/src/base/text';

export interface OfferedTool {
  name: string;
  description?: string;
  parameters: { properties?: Record<string, Record<string, unknown>> };
}

export interface ShownCase {
  conversation: { role: string; content?: string }[];
  results?: object;
  expect: { tool: string; args?: object }[];
  because?: string;
}

/** A Chat Completions request, with the parts that scripts ask about drawn out. */
export interface Asked {
  body: { model: string; messages: { role: string; content: string }[]; [key: string]: unknown };
  headers: IncomingHttpHeaders;
  /** The last user message. */
  user: string;
  tools: OfferedTool[];
  /** The tool that cases are wanted for, if this is a drafting request. */
  draftingFor?: string;
  /** The cases to judge, if this is a review of drafts. */
  reviewing?: ShownCase[];
  /** The descriptions by their numbers, if rewordings are wanted. */
  rewording?: Record<string, string>;
}

export type Scripted =
  /** Arguments that are text go out as they are; any others as JSON. */
  | { calls?: [name: string, args: unknown][]; text?: string; finish?: string }
  | { status: number; body: unknown; headers?: Record<string, string> };

export interface ServerOptions {
  /** Requests without these headers get a 401. */
  demand?: Record<string, string>;
  /** Any other model gets a 404. */
  models?: string[];
}

export const call = (name: string, args: unknown = {}): Scripted => ({ calls: [[name, args]] });
export const drafts = (...cases: [request: string, args: unknown][]): Scripted => ({
  text: JSON.stringify({ cases: cases.map(([request, args]) => ({ request, arguments: args })) }),
});

/** The cases that a review request shows. */
export const shownIn = (user: string): ShownCase[] | undefined =>
  /^Review these cases:\n(.*)/ms
    .exec(user)?.[1]
    ?.split('\n')
    .map((line) => JSON.parse(line.slice(line.indexOf('{'))));

/** Refuses a value that the case does not hold, and a request (not an exclamation) that is said to need no tool. */
export function verdictOn({ expect, because, ...given }: ShownCase) {
  const text = JSON.stringify(given).toLowerCase();
  const holds = (value: unknown) =>
    new RegExp(`(?<!\\w)${escapeRegExp(String(value).toLowerCase())}(?!\\w)`).test(text);
  const stray = leavesOf(expect.map(({ args }) => args) as Json).find((leaf) => leaf !== true && !holds(leaf));
  if (stray !== undefined) return { fair: false, reason: `Nothing gives ${stray}.` };
  const isRequest = because === 'irrelevant' && !given.conversation.at(-1)?.content?.endsWith('!');
  return isRequest ? { fair: false, reason: 'It needs a tool.' } : { fair: true, reason: 'It is sound.' };
}

export const reviews = ({ reviewing = [] }: Asked, judge: (shown: ShownCase) => object = verdictOn): Scripted => ({
  text: JSON.stringify({ cases: Object.fromEntries(reviewing.map((shown, index) => [index + 1, judge(shown)])) }),
});

export const fault = (status: number, message: string, more = {}): Scripted => ({
  status,
  body: { error: { message, ...more } },
});

function completion(reply: Scripted) {
  if ('status' in reply) return reply;
  const calls = reply.calls?.map(([name, args], index) => ({
    id: `call_${index}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }));
  const message = { role: 'assistant', content: reply.text ?? null, tool_calls: calls };
  const choice = { index: 0, message, finish_reason: reply.finish ?? (calls ? 'tool_calls' : 'stop') };
  return {
    status: 200,
    headers: {},
    body: { object: 'chat.completion', choices: [choice], usage: { prompt_tokens: 100, completion_tokens: 10 } },
  };
}

/** An OpenAI-compatible server on loopback whose every reply comes from `script`. */
export async function startScriptedServer(
  script: (asked: Asked) => Scripted | Promise<Scripted>,
  { demand = {}, models = ['scripted'] }: ServerOptions = {},
) {
  const requests: Asked[] = [];
  const server = createServer(async (request, response) => {
    const reply = async (): Promise<Scripted> => {
      const { headers } = request;
      const body = request.method === 'POST' ? ((await json(request)) as Asked['body']) : undefined;
      const missing = Object.keys(demand).find((name) => headers[name.toLowerCase()] !== demand[name]);
      if (!body)
        return missing
          ? fault(401, `Bad ${missing}`)
          : { status: 200, body: { object: 'list', data: models.map((id) => ({ id })) } };
      const user = body.messages.findLast((message) => message.role === 'user')?.content ?? '';
      const tools = ((body.tools ?? []) as { function: OfferedTool }[]).map((tool) => tool.function);
      const draftingFor = /^Write \d+ cases? for (\S+), in /m.exec(user)?.[1];
      const texts = /^Reword these texts:\n(.*)/ms.exec(user)?.[1];
      const asked = {
        body,
        headers,
        user,
        tools,
        draftingFor,
        reviewing: shownIn(user),
        rewording: texts && JSON.parse(texts),
      };
      requests.push(asked);
      if (missing) return fault(401, `Bad ${missing}`);
      if (!models.includes(body.model))
        return fault(404, `The model ${body.model} does not exist`, { code: 'model_not_found' });
      return script(asked);
    };
    const { status, body, headers } = completion(await reply());
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

export type ScriptedServer = Awaited<ReturnType<typeof startScriptedServer>>;
