import { type GenerateContentParameters, GoogleGenAI } from '@google/genai';
import { describe, expect, test } from 'vitest';
import { assistantMessage } from '../../../server/src/models/content';
import { resolveEndpoint } from '../../../server/src/models/endpoint';
import { generateContent } from '../../../server/src/models/http/gemini/wire';
import { listModels } from '../../../server/src/models/open';
import { ENVELOPES } from '../../../server/src/tools/envelopes';
import { definitionOf } from '../../../server/src/tools/portable';
import { answering, calling, cloudModel, QUESTION, SCHEMA, TIDES } from './cloud-model';
import { mockServer, never } from './mock-server';

const KEY = 'made-up-gemini-key';
const said = (parts: object[], finishReason = 'STOP', more = {}) => ({
  body: { candidates: [{ content: { role: 'model', parts }, finishReason }], ...more },
});
const FINE = said([{ text: 'At noon.' }]);
const refused = (code: number, status: string, message: string, details: object[] = []) => ({
  status: code,
  body: { error: { code, status, message, details } },
});
const gemini = (answer, choice = {}) =>
  cloudModel(answer, { model: 'gemini:gemini-3-flash', ...choice }, { GEMINI_API_KEY: KEY });

const DECLARED = { name: TIDES.name, description: TIDES.description, parametersJsonSchema: SCHEMA };
const user = (...parts: object[]) => ({ role: 'user', parts });

describe("a request is what Google's SDK sends", () => {
  async function expectSame(request, { contents = 'When is high tide?', config = {} }, model = 'gemini-3-flash') {
    const { ask, origin, requests } = await gemini(FINE, { model: `gemini:${model}` });
    await ask(request);
    const sdk = new GoogleGenAI({ apiKey: KEY, vertexai: false, httpOptions: { baseUrl: origin } });
    const tools = [{ functionDeclarations: [DECLARED] }];
    await sdk.models.generateContent({ model, contents, config: { tools, ...config } } as GenerateContentParameters);
    const [ours, theirs] = requests.map(({ path, body, headers }) => ({
      path,
      body,
      key: headers['x-goog-api-key'],
      bearer: headers.authorization,
    }));
    expect(ours).toEqual(theirs);
  }

  test('for a question alone', () => expectSame({}, {}));

  test('for a conversation with a picture, and answers out of order', () => {
    const picture = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
    const asked = { role: 'user', content: [{ type: 'text', text: 'Here?' }, picture] };
    const ports = ['A', 'B'];
    return expectSame(
      { system: 'Be brief.', messages: [asked, calling(...ports), answering('B'), answering('A')] },
      {
        config: { systemInstruction: 'Be brief.' },
        contents: [
          user({ text: 'Here?' }, { inlineData: { mimeType: 'image/png', data: 'AAAA' } }),
          { role: 'model', parts: ports.map((port) => ({ functionCall: { name: 'get_tides', args: { port } } })) },
          user(
            ...ports.map((at) => ({ functionResponse: { name: 'get_tides', response: { output: `noon at ${at}` } } })),
          ),
        ] as never,
      },
    );
  });

  const mode = (functionCallingConfig: object) => ({ toolConfig: { functionCallingConfig } });
  const named = { type: 'function', function: { name: 'get_tides' } };
  const safety = [{ category: 'HARM_CATEGORY_HARASSMENT', threshold: 'OFF' }];
  test.each([
    [
      { temperature: 0, top_p: 0.5, top_k: 3, seed: 7, stop: 'END', max_completion_tokens: 99, presence_penalty: 1 },
      { temperature: 0, topP: 0.5, topK: 3, seed: 7, stopSequences: ['END'], maxOutputTokens: 99, presencePenalty: 1 },
    ],
    [{ tool_choice: 'auto' }, mode({ mode: 'AUTO' })],
    [{ tool_choice: 'required' }, mode({ mode: 'ANY' })],
    [{ tool_choice: 'none' }, mode({ mode: 'NONE' })],
    [{ tool_choice: named }, mode({ mode: 'ANY', allowedFunctionNames: ['get_tides'] })],
    [
      { tool_choice: { type: 'allowed_tools', allowed_tools: { mode: 'auto', tools: [named] } } },
      mode({ mode: 'VALIDATED', allowedFunctionNames: ['get_tides'] }),
    ],
    [{ reasoning_effort: 'low' }, { thinkingConfig: { thinkingLevel: 'LOW' } }],
    [{ reasoning_effort: 'none' }, { thinkingConfig: { thinkingBudget: 0 } }],
    [
      { extra_body: { google: { thinking_config: { thinking_budget: 50, include_thoughts: true } } } },
      { thinkingConfig: { thinkingBudget: 50, includeThoughts: true } },
    ],
    [{ response_format: { type: 'json_object' } }, { responseMimeType: 'application/json' }],
    [{ safety_settings: safety }, { safetySettings: safety }],
  ])('for %j', (settings, config) => expectSame({ settings }, { config }));

  test('for an effort on Gemini 2, which has only budgets', () =>
    expectSame(
      { settings: { reasoning_effort: 'medium' } },
      { config: { thinkingConfig: { thinkingBudget: 8192 } } },
      'models/gemini-2.5-flash',
    ));

  test('for a reply schema, without tools', () =>
    expectSame(
      { tools: [], replySchema: SCHEMA, settings: { tool_choice: 'required' } },
      { config: { tools: undefined, responseMimeType: 'application/json', responseJsonSchema: SCHEMA } },
    ));

  test('for an output schema', () =>
    expectSame(
      { tools: [{ ...TIDES, native: { output_schema: SCHEMA } }] },
      { config: { tools: [{ functionDeclarations: [{ ...DECLARED, responseJsonSchema: SCHEMA }] }] } },
    ));

  test.each([
    { type: 'STRING', nullable: true, enum: ['a', 'b'] },
    { type: 'INTEGER', format: 'enum', enum: ['33', '45'] },
    { type: 'array', items: { type: 'number' }, minItems: 1 },
    { type: ['string', 'integer', 'null'], default: null },
    { anyOf: [{ type: 'string' }, { type: 'null' }] },
    { anyOf: [{ type: 'string' }, { type: 'boolean' }] },
    { type: 'object', properties: { type: { type: 'string' } }, additionalProperties: false },
    { type: 'string', const: 'refused by Gemini' },
  ])("for the author's `parameters` with %j", (value) => {
    const fields = { name: 'set', parameters: { type: 'OBJECT', properties: { value } } };
    const spec = { ...fields, fields, entry: fields, envelope: ENVELOPES.gemini, schemaPath: ['parameters'] };
    const tools = [{ functionDeclarations: [structuredClone(fields)] }];
    return expectSame({ tools: [definitionOf(spec as never)] }, { config: { tools } });
  });

  test('on Vertex', async () => {
    const path = '/v1/projects/p/locations/europe-west4';
    const { ask, origin, requests } = await gemini(FINE, { path });
    await ask();
    const httpOptions = { baseUrl: origin + path, apiVersion: '' };
    const sdk = new GoogleGenAI({ apiKey: KEY, vertexai: true, httpOptions });
    const config = { tools: [{ functionDeclarations: [DECLARED] }] };
    await sdk.models.generateContent({ model: 'gemini-3-flash', contents: 'When is high tide?', config });
    expect(requests[0].path).toBe(`${path}/publishers/google/models/gemini-3-flash:generateContent`);
    expect([requests[0].path, requests[0].body]).toEqual([requests[1].path, requests[1].body]);
  });
});

describe('the address', () => {
  test.each([
    ['m', undefined, '/v1beta/models/m:generateContent'],
    ['m', 'https://box.test/gemini/v1', '/models/m:generateContent'],
    ['tunedModels/t', undefined, '/v1beta/tunedModels/t:generateContent'],
    ['m', 'https://aiplatform.googleapis.com', '/v1beta1/publishers/google/models/m:generateContent'],
    ['../files?x#', undefined, '/v1beta/models/..%2Ffiles%3Fx%23:generateContent'],
  ])('of %s at %s goes on with %s', (name, baseUrl, path) => {
    expect(generateContent.path(name, resolveEndpoint({ model: `gemini:${name}`, baseUrl }, {}))).toBe(path);
  });

  test.each([
    [{ api: 'chat' }, '/v1beta/openai/chat/completions'],
    [{ path: '/v1beta/openai/' }, '/v1beta/openai/chat/completions'],
  ])('with %j is that of the compatible API', async (choice, path) => {
    const { ask, requests } = await gemini({ body: { choices: [{ message: { content: 'Noon.' } }] } }, choice);
    await ask();
    expect(requests).toMatchObject([{ path, headers: { authorization: `Bearer ${KEY}` } }]);
  });

  test('gets no key beside an Authorization header', async () => {
    const { ask, requests } = await gemini(FINE, { headers: { Authorization: 'Bearer made-up-token' } });
    await ask();
    expect(requests[0].headers).not.toHaveProperty('x-goog-api-key');
  });

  test('lists the models that generate content', async () => {
    const models = [
      { name: 'models/flash', supportedGenerationMethods: ['generateContent'] },
      { name: 'models/embed', supportedGenerationMethods: ['embedContent'] },
    ];
    const { origin, requests } = await mockServer({ body: { models } });
    expect(await listModels({ model: 'gemini:', baseUrl: origin, apiKey: KEY }, {}, never)).toEqual(['flash']);
    expect(requests).toMatchObject([{ path: '/v1beta/models?pageSize=1000', headers: { 'x-goog-api-key': KEY } }]);
  });
});

describe('a reply', () => {
  test('keeps its arguments as they were spelt', async () => {
    const args = '{"id": 12345678901234567890, "size": 1.0}';
    const parts = `[{"text":"On it."},{"functionCall":{"name":"a","args":${args}}},{"functionCall":{"name":"b"}}]`;
    const { ask } = await gemini({ body: `{"candidates":[{"content":{"parts":${parts}},"finishReason":"STOP"}]}` });
    expect((await ask()).calls).toEqual([
      { id: 'call_1', name: 'a', arguments: args },
      { id: 'call_2', name: 'b', arguments: '{}' },
    ]);
  });

  test('goes back whole, and only an id that Gemini gave is repeated', async () => {
    const parts = [
      { text: 'Let me think.', thought: true },
      { text: 'Looking.' },
      { functionCall: { name: 'get_tides', args: { port: 'A' }, id: 'own' }, thoughtSignature: 'c2ln' },
      { functionCall: { name: 'get_tides', args: { port: 'B' } } },
    ];
    const { ask, requests } = await gemini(said(parts));
    const reply = await ask();
    expect(reply.text).toBe('Looking.');
    await ask({ messages: [QUESTION, assistantMessage(reply), ...reply.calls.map(({ id }) => answering(id))] });
    expect((requests[1].body!.contents as object[]).slice(1)).toEqual([
      { role: 'model', parts },
      user(
        { functionResponse: { name: 'get_tides', id: 'own', response: { output: 'noon at own' } } },
        { functionResponse: { name: 'get_tides', response: { output: 'noon at call_2' } } },
      ),
    ]);
  });

  test('counts cached tokens within the input, and thoughts as output', async () => {
    const usageMetadata = {
      promptTokenCount: 100,
      cachedContentTokenCount: 80,
      candidatesTokenCount: 5,
      thoughtsTokenCount: 7,
    };
    const { ask } = await gemini(said([{ text: 'Noon.' }], 'STOP', { usageMetadata }));
    expect((await ask()).usage).toEqual({ input: 100, cachedInput: 80, output: 12 });
  });

  test('says what Gemini could not take, and nothing else', async () => {
    const { ask, requests } = await gemini(FINE);
    expect((await ask({ settings: { parallel_tool_calls: true, store: false } })).forced).toBeUndefined();
    const { forced } = await ask({
      tools: [{ ...TIDES, strict: true, native: { input_examples: [{}], geminiKey: 'parameters' } }],
      settings: { parallel_tool_calls: false, min_p: 0.1, reasoning_effort: 'low', thinking_budget: 9 },
      messages: [QUESTION, { role: 'system', content: 'Be brief.' }],
    });
    const lost = ['strict', 'additionalProperties', 'input_examples', 'min_p', 'parallel_tool_calls'];
    expect(forced).toEqual([...lost, 'reasoning_effort', 'system message'].map((it) => expect.stringContaining(it)));
    expect(requests[1].body!.generationConfig).toEqual({ thinkingConfig: { thinkingBudget: 9 } });
  });

  test.each(['MALFORMED_FUNCTION_CALL', 'UNEXPECTED_TOOL_CALL'])(
    "that ends in %s is the model's failure",
    async (end) => {
      const { ask } = await gemini({ body: { candidates: [{ finishReason: end }] } });
      expect((await ask()).unparsable).toContain(end);
    },
  );

  test.each([
    ...['MAX_TOKENS', 'CONTINUATION'].map((end) => [end, 'cut-off']),
    ...['SAFETY', 'RECITATION', 'BLOCKLIST', 'PROHIBITED_CONTENT', 'SPII'].map((end) => [end, 'rejected-request']),
    ...['TOO_MANY_TOOL_CALLS', 'LANGUAGE', 'OTHER', 'FINISH_REASON_UNSPECIFIED'].map((end) => [end, 'server']),
  ])('that ends in %s is not judged: %s', async (end, cause) => {
    const { ask } = await gemini(said([{ functionCall: { name: 'get_tides', args: {} } }], end));
    await expect(ask()).rejects.toMatchObject({ name: 'ModelFault', cause });
  });

  test.each([
    [{ promptFeedback: { blockReason: 'OTHER' } }, 'rejected-request'],
    [{ candidates: [] }, 'bad-reply'],
    [{ candidates: [{}] }, 'bad-reply'],
    [{ choices: [{ message: { content: 'Noon.' } }] }, 'bad-reply'],
  ])('of %j is not judged: %s', async (body, cause) => {
    await expect((await gemini({ body })).ask()).rejects.toMatchObject({ cause });
  });
});

describe('an error', () => {
  const INVALID = 'INVALID_ARGUMENT';
  const daily = { violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }] };
  const unknownKeyword = `Unknown name "const" at 'tools[0].function_declarations[1].parameters': Cannot find field.`;
  test.each([
    [refused(400, INVALID, `API key not valid: ${KEY}`), { cause: 'auth', message: expect.not.stringContaining(KEY) }],
    [refused(403, 'PERMISSION_DENIED', 'Denied.'), { cause: 'auth' }],
    [refused(404, 'NOT_FOUND', 'models/m is not found for API version v1beta'), { cause: 'unknown-model' }],
    [refused(429, 'RESOURCE_EXHAUSTED', 'Wait.', [{ retryDelay: '7s' }]), { cause: 'rate-limit', retryAfterMs: 7000 }],
    [refused(429, 'RESOURCE_EXHAUSTED', 'Wait.', [daily]), { cause: 'quota' }],
    [refused(400, INVALID, unknownKeyword), { cause: 'rejected-definition', message: expect.stringContaining('"b"') }],
    [refused(400, INVALID, 'Function calling is not enabled for models/gemma'), { cause: 'no-tool-calling' }],
    [
      refused(400, INVALID, 'The input token count (9) exceeds the maximum number of tokens allowed (8).'),
      { cause: 'rejected-request', message: expect.stringContaining('too long') },
    ],
    [
      { status: 404, body: 'Not Found' },
      { cause: 'unreachable', message: expect.stringContaining('--api chat') },
    ],
    [refused(500, 'INTERNAL', 'Oops.'), { cause: 'server' }],
    [refused(503, 'UNAVAILABLE', 'The model is overloaded.'), { cause: 'server' }],
    [refused(504, 'DEADLINE_EXCEEDED', 'Late.'), { cause: 'server' }],
  ])('%# is a fault of its own kind', async (answer, fault) => {
    const { ask } = await gemini(answer);
    await expect(ask({ tools: [TIDES, { ...TIDES, name: 'b' }] })).rejects.toMatchObject(fault);
  });

  test('that demands a signature gets the placeholder, on turns that the case wrote', async () => {
    const { ask, requests } = await gemini(({ body }) =>
      JSON.stringify(body).includes('skip_thought') ? FINE : refused(400, INVALID, 'Missing a thought_signature.'),
    );
    const reply = await ask({ messages: [QUESTION, calling('A', 'B'), answering('A'), answering('B')] });
    expect(reply.adaptations).toEqual(['thought-signatures']);
    const signatures = requests[1].body!.contents![1].parts.map((part) => part.thoughtSignature);
    expect(signatures).toEqual(['skip_thought_signature_validator', undefined]);

    const own = { ...calling('A'), gemini_parts: [{ functionCall: {}, thoughtSignature: 'skip_thought' }] };
    expect((await ask({ messages: [QUESTION, own, answering('A')] })).forced).toBeUndefined();
  });

  test.each([
    ['reasoning_effort', 'minimal', 'Thinking level MINIMAL is not supported for this model.'],
    ['presence_penalty', 1, 'Penalty is not enabled for this model.'],
  ])('that refuses %s has it left out', async (name, value, words) => {
    const { ask } = await gemini(({ body }) =>
      Object.keys(body.generationConfig).length > 0 ? refused(400, INVALID, words) : FINE,
    );
    expect((await ask({ settings: { [name]: value } })).adaptations).toEqual([`refused:${name}`]);
  });
});
