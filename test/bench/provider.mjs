// A server on loopback that answers every benchmark case rightly, in the API that the path names. It prints its port.
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const NATIVE_ANSWERS = {
  messages: (name, input) => ({
    content: [{ type: 'tool_use', id: 'call', name, input }],
    stop_reason: 'tool_use',
    usage: { input_tokens: 30, cache_read_input_tokens: 8970, output_tokens: 20 },
  }),
  generateContent: (name, args) => ({
    candidates: [{ content: { role: 'model', parts: [{ functionCall: { name, args } }] }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 9000, candidatesTokenCount: 20 },
  }),
  converse: (name, input) => ({
    output: { message: { role: 'assistant', content: [{ toolUse: { toolUseId: 'call', name, input } }] } },
    stopReason: 'tool_use',
    usage: { inputTokens: 9000, outputTokens: 20 },
  }),
};

const server = createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', async () => {
    // It does not parse the tools, so that its own work takes little from the client that is measured.
    const body = Buffer.concat(chunks);
    const start = body.indexOf('Please ');
    const [, verb, area, noun, id] = /Please (\w+) the (\w+) (\w+) ([\w-]+)/.exec(
      body.toString('latin1', start, start + 200),
    );
    // A case that says "Look it up first" gets the look-up, and the call once that is answered.
    const looksUp = body.includes('Look it up first') && !body.includes('"tool_call_id"');
    const call = looksUp
      ? { name: 'look_up', arguments: JSON.stringify({ id }) }
      : { name: `${verb}_${area}_${noun}`, arguments: JSON.stringify({ [`${noun}_id`]: id }) };
    const message = {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: 'call', type: 'function', function: call }],
    };
    const native = NATIVE_ANSWERS[/\w*$/.exec(request.url)[0]];
    const latency = Number(request.url.split('/')[1]);
    if (latency > 0) await sleep(latency);
    response.writeHead(200, { 'content-type': 'application/json' }).end(
      JSON.stringify(
        native?.(call.name, JSON.parse(call.arguments)) ?? {
          choices: [{ index: 0, message, finish_reason: 'tool_calls' }],
          usage: { prompt_tokens: 9000, completion_tokens: 20 },
        },
      ),
    );
  });
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
