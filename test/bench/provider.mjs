// A Chat Completions server on loopback that answers every benchmark case rightly. It prints its port.
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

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
    const latency = Number(request.url.split('/')[1]);
    if (latency > 0) await sleep(latency);
    response.writeHead(200, { 'content-type': 'application/json' }).end(
      JSON.stringify({
        choices: [{ index: 0, message, finish_reason: 'tool_calls' }],
        usage: { prompt_tokens: 9000, completion_tokens: 20 },
      }),
    );
  });
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
