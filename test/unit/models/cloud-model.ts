import { onTestFinished } from 'vitest';
import type { ChatMessage, ModelChoice, ModelRequest } from '../../../server/src/models/model';
import { openModel } from '../../../server/src/models/open';
import { mockServer, never } from './mock-server';

export const SCHEMA = {
  type: 'object',
  properties: { port: { $ref: '#/$defs/port' }, days: { type: ['integer', 'null'], minimum: 1 } },
  required: ['port'],
  additionalProperties: false,
  $defs: { port: { type: 'string', pattern: '^[A-Z]' } },
};
export const TIDES = { name: 'get_tides', description: 'Gives the tides.', parameters: SCHEMA };
export const QUESTION: ChatMessage = { role: 'user', content: 'When is high tide?' };

export const calling = (...ids: string[]): ChatMessage => ({
  role: 'assistant',
  content: null,
  tool_calls: ids.map((id) => ({
    id,
    type: 'function',
    function: { name: 'get_tides', arguments: `{"port":"${id}"}` },
  })),
});
export const answering = (id: string): ChatMessage => ({ role: 'tool', tool_call_id: id, content: `noon at ${id}` });

/** A model whose base URL is a loopback server, with `path` after it. */
export async function cloudModel(
  answer: Parameters<typeof mockServer>[0],
  { path = '', ...choice }: ModelChoice & { path?: string },
  env: NodeJS.ProcessEnv,
) {
  const server = await mockServer(answer);
  const model = await openModel({ ...choice, baseUrl: server.origin + path }, { env });
  onTestFinished(() => model.close());
  const ask = (request: Partial<ModelRequest> = {}) =>
    model.complete({ messages: [QUESTION], tools: [TIDES], ...request }, never);
  return { ...server, model, ask };
}
