import { BedrockRuntimeClient, ConverseCommand } from '@aws-sdk/client-bedrock-runtime';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { assistantMessage } from '../../../server/src/models/content';
import { resolveEndpoint } from '../../../server/src/models/endpoint';
import { openTransport } from '../../../server/src/models/http/transport';
import { converse } from '../../../server/src/models/http/converse/wire';
import { answering, calling, cloudModel, QUESTION, SCHEMA, TIDES } from './cloud-model';

const CLAUDE = 'us.anthropic.claude-sonnet-4-5-20250929-v1:0';
const NOVA = 'us.amazon.nova-2-lite-v1:0';
const LLAMA = 'meta.llama3-3-70b-instruct-v1:0';
const ARN = 'arn:aws:bedrock:eu-west-1:123456789012:application-inference-profile/abc';
const credentials = {
  accessKeyId: 'MADEUPACCESSKEYID000',
  secretAccessKey: 'made/up+secret/access/key',
  sessionToken: 'made/up+session/token==',
};
const KEYS = {
  AWS_REGION: 'eu-west-1',
  AWS_ACCESS_KEY_ID: credentials.accessKeyId,
  AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
  AWS_SESSION_TOKEN: credentials.sessionToken,
};
const TOKEN = 'made-up-bedrock-token';

const said = (content: object[], stopReason = 'end_turn', more = {}) => ({
  body: { output: { message: { role: 'assistant', content } }, stopReason, ...more },
});
const FINE = said([{ text: 'At noon.' }]);
const USE = { toolUse: { toolUseId: 'use_1', name: 'get_tides', input: { port: 'A' } } };
const refused = (status: number, kind: string, message: string) => ({
  status,
  headers: { 'x-amzn-errortype': `${kind}Exception:http://internal.test/` },
  body: { message },
});
const bedrock = (answer, name = LLAMA, env: NodeJS.ProcessEnv = { AWS_BEARER_TOKEN_BEDROCK: TOKEN }, choice = {}) =>
  cloudModel(answer, { model: `bedrock:${name}`, ...choice }, env);

const SPEC = { toolSpec: { name: TIDES.name, description: TIDES.description, inputSchema: { json: SCHEMA } } };
const POINT = { cachePoint: { type: 'default' } };
const INPUT = { messages: [{ role: 'user', content: [{ text: QUESTION.content }] }], toolConfig: { tools: [SPEC] } };

/** The SDK's own handler speaks only HTTP/2, which the mock does not. */
const requestHandler = {
  async handle({ protocol, hostname, port, path, method, headers, body }) {
    delete headers['content-length'];
    const answer = await fetch(`${protocol}//${hostname}:${port}${path}`, { method, headers, body });
    return { response: { statusCode: answer.status, headers: {}, body: new Uint8Array(await answer.arrayBuffer()) } };
  },
};

/** Told all that it would otherwise look for. */
function sdkAt(endpoint: string, more = {}) {
  const options = { endpoint, region: 'eu-west-1', credentials: { ...credentials }, maxAttempts: 1 };
  const sdk = new BedrockRuntimeClient({ ...options, defaultsMode: 'standard', requestHandler, ...more });
  onTestFinished(() => sdk.destroy());
  return sdk;
}

describe("a request is what Amazon's SDK sends", () => {
  async function expectSame(modelId: string, request, input) {
    const { ask, origin, requests } = await bedrock(FINE, modelId);
    await ask(request);
    const sdk = sdkAt(origin, { token: { token: TOKEN }, authSchemePreference: ['httpBearerAuth'] });
    await sdk.send(new ConverseCommand({ modelId, ...INPUT, ...input }));
    const [ours, theirs] = requests.map(({ path, body, headers }) => ({ path, body, key: headers.authorization }));
    expect(ours).toEqual(theirs);
  }

  test('for a conversation with a picture', () => {
    const picture = { type: 'image_url', image_url: { url: 'data:image/png;base64,AQID' } };
    const asked = { role: 'user', content: [{ type: 'text', text: 'Here?' }, picture] };
    const ports = ['A', 'B'];
    const results = ports.map((id) => ({ toolResult: { toolUseId: id, content: [{ text: `noon at ${id}` }] } }));
    return expectSame(
      LLAMA,
      { system: 'Be brief.', messages: [asked, calling(...ports), ...ports.map(answering), QUESTION] },
      {
        system: [{ text: 'Be brief.' }],
        messages: [
          {
            role: 'user',
            content: [{ text: 'Here?' }, { image: { format: 'png', source: { bytes: Uint8Array.of(1, 2, 3) } } }],
          },
          {
            role: 'assistant',
            content: ports.map((port) => ({ toolUse: { toolUseId: port, name: 'get_tides', input: { port } } })),
          },
          { role: 'user', content: [...results, { text: QUESTION.content }] },
        ],
      },
    );
  });

  const choosing = (toolChoice: object) => ({ toolConfig: { tools: [SPEC], toolChoice } });
  const own = (additionalModelRequestFields: object) => ({ additionalModelRequestFields });
  const cached = { toolConfig: { tools: [SPEC, POINT] } };
  const thinking = { type: 'enabled', budget_tokens: 1024 };
  test.each([
    [LLAMA, {}, {}],
    [
      LLAMA,
      { temperature: 0, top_p: 0.5, stop: 'END', max_completion_tokens: 99 },
      { inferenceConfig: { temperature: 0, topP: 0.5, stopSequences: ['END'], maxTokens: 99 } },
    ],
    [LLAMA, { tool_choice: 'auto' }, choosing({ auto: {} })],
    [LLAMA, { tool_choice: 'required' }, choosing({ any: {} })],
    [LLAMA, { tool_choice: { function: { name: 'get_tides' } } }, choosing({ tool: { name: 'get_tides' } })],
    [
      LLAMA,
      { response_format: { type: 'json_schema', json_schema: { name: 'n', schema: { type: 'object' } } } },
      {
        outputConfig: {
          textFormat: { type: 'json_schema', structure: { jsonSchema: { name: 'n', schema: '{"type":"object"}' } } },
        },
      },
    ],
    [ARN, {}, cached],
    [CLAUDE, { reasoning_effort: 'low' }, { ...cached, outputConfig: { effort: 'low' } }],
    [CLAUDE, { thinking, top_k: 3 }, { ...cached, ...own({ thinking, top_k: 3 }) }],
    [
      NOVA,
      { reasoning_effort: 'low', top_k: 3 },
      own({ reasoningConfig: { type: 'enabled', maxReasoningEffort: 'low' }, inferenceConfig: { topK: 3 } }),
    ],
    ['openai.gpt-oss-20b-1:0', { reasoning_effort: 'low' }, own({ reasoning_effort: 'low' })],
  ])('for %s with %j', (model, settings, input) => expectSame(model, { settings }, input));

  test("for Nova's cache point", () => expectSame(NOVA, { system: 'Hi.' }, { system: [{ text: 'Hi.' }, POINT] }));

  test("for `strict` and the author's cache time", () =>
    expectSame(
      CLAUDE,
      { tools: [{ ...TIDES, strict: true, native: { cache_control: { type: 'ephemeral', ttl: '1h' } } }] },
      {
        toolConfig: {
          tools: [{ toolSpec: { ...SPEC.toolSpec, strict: true } }, { cachePoint: { type: 'default', ttl: '1h' } }],
        },
      },
    ));

  test.each([
    [CLAUDE, credentials.sessionToken],
    [ARN, undefined],
  ])('in its signature, for %s with the session token %s', async (modelId, sessionToken) => {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-03-04T05:06:07Z') });
    onTestFinished(() => void vi.useRealTimers());
    const { ask, origin, requests } = await bedrock(FINE, modelId, { ...KEYS, AWS_SESSION_TOKEN: sessionToken });
    await ask({ tools: [], messages: [{ role: 'user', content: 'Marée à Brest ?' }] });

    const sdk = sdkAt(origin, { credentials: { ...credentials, sessionToken } });
    // The SDK would also sign the headers that only it sends, such as its own name.
    const onlyHost = (next) => (args) => {
      args.request.headers = { host: args.request.headers.host };
      return next(args);
    };
    sdk.middlewareStack.addRelativeTo(onlyHost, { relation: 'before', toMiddleware: 'httpSigningMiddleware' });
    await sdk.send(
      new ConverseCommand({ modelId, messages: [{ role: 'user', content: [{ text: 'Marée à Brest ?' }] }] }),
    );

    const [ours, theirs] = requests.map(({ headers }) =>
      Object.fromEntries(Object.entries(headers).filter(([name]) => /^(authorization|x-amz-)/.test(name))),
    );
    expect(ours.authorization).toMatch(/\/20260304\/eu-west-1\/bedrock\/aws4_request, .*Signature=\w{64}$/);
    expect(ours).toEqual(theirs);
  });
});

describe('the way in', () => {
  const endpointIn = (env: NodeJS.ProcessEnv, baseUrl?: string) =>
    resolveEndpoint({ model: 'bedrock:m', baseUrl }, env);

  test.each([
    [{ AWS_REGION: 'eu-west-1', AWS_DEFAULT_REGION: 'us-east-2' }, 'bedrock-runtime.eu-west-1.amazonaws.com'],
    [{ AWS_DEFAULT_REGION: 'us-gov-west-1' }, 'bedrock-runtime.us-gov-west-1.amazonaws.com'],
    [{ AWS_REGION: 'eu-west-1', AWS_ENDPOINT_URL_BEDROCK_RUNTIME: 'https://box.test' }, 'box.test'],
  ])('with %j is %s', (env, host) => expect(endpointIn(env).url.host).toBe(host));

  test.each([{}, { AWS_REGION: 'box.test/' }])('needs a region, which %j lacks', (env) => {
    expect(() => endpointIn(env)).toThrow('AWS_REGION');
  });

  test('is signed for the region of its address', async () => {
    const url = 'https://bedrock-runtime.ap-south-1.amazonaws.com';
    const headers = await endpointIn(KEYS, url).authorize!({ method: 'POST', url, body: '{}' });
    expect(headers.authorization).toContain('/ap-south-1/bedrock/');
  });

  test.each([
    [{ AWS_REGION: '' }, /Set AWS_REGION/],
    [{ AWS_SESSION_TOKEN: 'one\ntwo' }, /^AWS_SESSION_TOKEN holds(?!.*two)/s],
  ])('is not tried with %j', async (env, words) => {
    const { ask, requests } = await bedrock(FINE, LLAMA, { ...KEYS, ...env });
    await expect(ask()).rejects.toMatchObject({ cause: 'auth', message: expect.stringMatching(words) });
    expect(requests).toEqual([]);
  });

  test('is not tried with only a profile', async () => {
    const endpoint = endpointIn({ AWS_REGION: 'eu-west-1', AWS_PROFILE: 'work' });
    const { origin, requests } = await bedrock(FINE);
    const { fetch, close } = openTransport({ ...endpoint, url: new URL(origin) }, converse);
    onTestFinished(close);
    await expect(fetch(origin)).rejects.toMatchObject({
      outcome: { cause: 'auth', message: expect.stringMatching(/AWS_BEARER_TOKEN_BEDROCK.*AWS_ACCESS_KEY_ID/) },
    });
    expect(requests).toEqual([]);
  });

  test('is the bearer token where there are keys too', async () => {
    const { ask, requests } = await bedrock(FINE, LLAMA, { ...KEYS, AWS_BEARER_TOKEN_BEDROCK: TOKEN });
    await ask();
    expect(requests[0].headers.authorization).toBe(`Bearer ${TOKEN}`);
    expect(requests[0].headers).not.toHaveProperty('x-amz-security-token');
  });

  test('shows in no error, reply or fingerprint', async () => {
    const words = Object.values(credentials).join(' and ');
    const denied = await bedrock(refused(403, 'InvalidSignature', words), LLAMA, KEYS);
    const repeated = await bedrock(said([{ text: words }]), LLAMA, KEYS);
    const { message } = await denied.ask().catch((fault) => fault);
    const shown = JSON.stringify([message, await repeated.ask(), repeated.model.fingerprint]);
    expect(message).toContain('[hidden] and [hidden] and [hidden]');
    for (const secret of Object.values(credentials)) expect(shown).not.toContain(secret);
  });

  test('is Converse in prompt mode too', async () => {
    const written = said([{ text: '<tool_call>[{"name":"get_tides","arguments":{"port":"A"}}]</tool_call>' }]);
    const { ask, requests } = await bedrock(written, 'm', undefined, { api: 'prompt' });
    expect((await ask()).calls).toMatchObject([{ name: 'get_tides' }]);
    expect(requests[0].path).toBe('/model/m/converse');
    expect(requests[0].body).not.toHaveProperty('toolConfig');
  });
});

describe('a reply', () => {
  test('keeps its arguments as they were spelt', async () => {
    const input = '{"id": 12345678901234567890, "size": 1.0}';
    const content = `[{"text":"On it."},{"toolUse":{"toolUseId":"u","name":"a","input":${input}}}]`;
    const { ask } = await bedrock({ body: `{"output":{"message":{"content":${content}}},"stopReason":"tool_use"}` });
    expect(await ask()).toMatchObject({ text: 'On it.', calls: [{ id: 'u', name: 'a', arguments: input }] });
  });

  test('goes back with its reasoning, without blank text, and under the ids that its answers have', async () => {
    const reasoning = [
      { reasoningContent: { reasoningText: { text: 'Hm.', signature: 'c2ln' } } },
      { reasoningContent: { redactedContent: 'AAAA' } },
    ];
    const { ask, requests } = await bedrock(said([...reasoning, { text: '\n' }, USE], 'tool_use'));
    const reply = await ask();
    const renamed = { ...reply, calls: [{ ...reply.calls[0], id: 'call_9' }] };
    await ask({ messages: [QUESTION, assistantMessage(renamed), answering('call_9')] });
    expect(requests[1].body!.messages![1].content).toEqual([
      ...reasoning,
      { toolUse: { ...USE.toolUse, toolUseId: 'call_9' } },
    ]);
  });

  test('adds what the cache read and wrote to the input', async () => {
    const usage = { inputTokens: 10, outputTokens: 5, cacheReadInputTokens: 80, cacheWriteInputTokens: 20 };
    const { ask } = await bedrock(said([{ text: 'Noon.' }], 'end_turn', { usage }));
    expect((await ask()).usage).toEqual({ input: 110, output: 5, cachedInput: 80, cacheWrite: 20 });
  });

  test('says what Converse could not take, and nothing else', async () => {
    const { ask, requests } = await bedrock(FINE);
    expect((await ask({ settings: { temperature: 0, parallel_tool_calls: true } })).forced).toBeUndefined();
    const { forced } = await ask({
      tools: [{ ...TIDES, native: { defer_loading: true, cache_control: { type: 'ephemeral' } } }],
      settings: { seed: 1, tool_choice: 'none' },
      messages: [QUESTION, calling('A'), answering('A')],
    });
    const lost = ['defer_loading', 'cache_control', 'seed', 'no tools were offered', 'written as text'];
    expect(forced).toEqual(lost.map((it) => expect.stringContaining(it)));
    expect(JSON.stringify(requests[1].body)).not.toMatch(/toolConfig|toolUse|toolResult/);
    expect(JSON.stringify(requests[1].body)).toContain('noon at A');
  });

  test.each([
    ['bedrock:m', 'system'],
    ['gateway:m', 'outputConfig'],
  ])('from %s is asked to fit a schema by `%s`', async (model, field) => {
    const { ask, requests } = await cloudModel(FINE, { model, api: 'converse' }, {});
    await ask({ tools: [], replySchema: SCHEMA });
    expect(JSON.stringify(requests[0].body![field])).toContain('additionalProperties');
  });

  test('is not asked for without a picture that Converse cannot fetch', async () => {
    const { ask, requests } = await bedrock(FINE);
    const content = [{ type: 'image_url', image_url: { url: 'https://box.test/a.png' } }];
    await expect(ask({ messages: [{ role: 'user', content }] })).rejects.toMatchObject({ cause: 'rejected-request' });
    expect(requests).toEqual([]);
  });

  test.each(['end_turn', 'tool_use', 'stop_sequence'])('that ends in %s is judged', async (end) => {
    expect((await (await bedrock(said([USE], end))).ask()).calls).toHaveLength(1);
  });

  test.each(['malformed_tool_use', 'malformed_model_output'])("that ends in %s is the model's failure", async (end) => {
    expect((await (await bedrock({ body: { stopReason: end } })).ask()).unparsable).toContain(end);
  });

  test.each([
    ['max_tokens', 'cut-off'],
    ['model_context_window_exceeded', 'cut-off'],
    ['content_filtered', 'rejected-request'],
    ['guardrail_intervened', 'rejected-request'],
    ['something_new', 'server'],
  ])('that ends in %s is not judged: %s', async (end, cause) => {
    await expect((await bedrock(said([USE], end))).ask()).rejects.toMatchObject({ name: 'ModelFault', cause });
  });

  test.each([{}, { stopReason: 'end_turn' }, said([], 'tool_use').body])('of %j is junk', async (body) => {
    await expect((await bedrock({ body })).ask()).rejects.toMatchObject({ cause: 'bad-reply' });
  });
});

describe('an error', () => {
  test.each([
    [429, 'Throttling', 'Too many tokens, please wait before trying again.', 'rate-limit'],
    [429, 'Throttling', 'Too many tokens per day, please wait before trying again.', 'quota'],
    [429, 'ModelNotReady', 'Not ready.', 'rate-limit'],
    [503, 'ServiceUnavailable', 'Unavailable.', 'server'],
    [408, 'ModelTimeout', 'Late.', 'server'],
    [500, 'InternalServer', 'Oops.', 'server'],
    [424, 'ModelError', 'The system encountered an unexpected error.', 'server'],
    [400, 'ServiceQuotaExceeded', 'Over.', 'quota'],
    [403, 'AccessDenied', 'Denied.', 'auth'],
    [403, 'ExpiredToken', 'The security token included in the request is expired', 'auth'],
    [404, 'ResourceNotFound', 'This version has reached the end of its life.', 'unknown-model'],
    [400, 'Validation', 'The provided model identifier is invalid.', 'unknown-model'],
    [400, 'Validation', 'Invocation of model ID m with on-demand throughput isn’t supported.', 'unknown-model'],
    [400, 'Validation', "This model doesn't support tool use.", 'no-tool-calling'],
    [400, 'Validation', 'Input is too long for requested model.', 'rejected-request'],
  ])('%i %s "%s" is %s', async (status, kind, words, cause) => {
    await expect((await bedrock(refused(status, kind, words))).ask()).rejects.toMatchObject({
      name: 'ModelFault',
      cause,
    });
  });

  test.each([
    "Value 'b.c' at 'toolConfig.tools.2.member.toolSpec.name' failed to satisfy constraint",
    'The value at toolConfig.tools.1.toolSpec.inputSchema.json.type must be one of the following: object.',
  ])('names the tool in: %s', async (words) => {
    const { ask } = await bedrock(refused(400, 'Validation', words));
    await expect(ask({ tools: ['a', 'b.c', 'd'].map((name) => ({ ...TIDES, name })) })).rejects.toMatchObject({
      cause: 'rejected-definition',
      message: expect.stringContaining('definition of "b.c"'),
    });
  });

  test("about a call that Bedrock could not read is the model's failure", async () => {
    const { ask } = await bedrock(refused(424, 'ModelError', 'Model produced invalid sequence as part of ToolUse.'));
    expect((await ask()).unparsable).toContain('invalid sequence');
  });

  test.each([
    refused(403, 'AccessDenied', 'You invoked an unsupported model or your request did not allow prompt caching.'),
    refused(400, 'Validation', '#/toolConfig/tools/1: extraneous key [cachePoint] is not permitted'),
  ])('about the cache point has it left out from then on: %j', async (refusal) => {
    const { ask, requests } = await bedrock(
      ({ body }) => (JSON.stringify(body).includes('cachePoint') ? refusal : FINE),
      CLAUDE,
    );
    await ask();
    expect((await ask()).adaptations).toEqual(['no-cache-point']);
    expect(requests).toHaveLength(3);
  });

  test.each([
    ['tool_choice', 'required', "This model doesn't support the toolConfig.toolChoice.any field."],
    ['top_k', 3, 'Malformed input request: #: extraneous key [top_k] is not permitted'],
    ['stop', 'END', "This model doesn't support the stopSequences field."],
  ])('that refuses %s has it left out', async (name, value, words) => {
    const { ask } = await bedrock(({ body }) =>
      /toolChoice|stopSequences|top_k/.test(JSON.stringify(body)) ? refused(400, 'Validation', words) : FINE,
    );
    expect((await ask({ settings: { [name]: value } })).adaptations).toEqual([`refused:${name}`]);
  });
});
