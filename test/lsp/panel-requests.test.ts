import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { parse } from 'yaml';
import { startLanguageServer } from '../support/lsp';
import { makeProject, serveModel } from '../support/project';
import { call, fault } from '../support/scripted-server';
import { refundFiles, refundsRightly, SHOP_TOOLS } from '../support/shop';
import { tokenCommand } from '../support/token-command';
import { mockServer } from '../unit/models/mock-server';

async function editor(files, ...script: Parameters<typeof serveModel> | []) {
  const project = makeProject(files);
  const gateway = await serveModel(script[0] ?? refundsRightly, script[1]);
  const server = await startLanguageServer(project.root);
  const selection = { uri: server.uriOf('tools.json') };
  const model = { model: 'gateway:scripted', baseUrl: gateway.url };
  const run = (more = {}, choice = {}) =>
    server.request('toolgauge/run', {
      runId: '1',
      selection: { ...selection, ...more },
      model: { ...model, ...choice },
    });
  return { project, gateway, server, selection, model, run };
}

test('named cases are asked afresh, stay out of the cache, and draft nothing', async () => {
  const { gateway, run } = await editor(refundFiles(3, {}));
  const only = { caseIds: ['refund-1'], probes: ['baseline'] };
  await run(only);
  await run(only);
  expect(gateway.requests.map(({ user }) => user)).toEqual(['Refund order 1', 'Refund order 1']);
  await run({ tool: 'refund_order', probes: ['baseline'] });
  expect(gateway.requests).toHaveLength(5);
});

describe('editCase', () => {
  const CASES = `# Ours.
version: 1
cases:
  - id: one # the first
    origin: drafted
    user: Refund order 1
    expect: [{tool: refund_order}]
    disputed: true
  - id: two
    user: 'Refund order 2'
    via: [search_orders]
    also:
      - []
    expect:
      - tool: refund_order
`;
  const refund = (order_id: unknown) => [{ tool: 'refund_order', args: { order_id } }];

  /** The open document differs from the disk's. */
  async function editing(text: string) {
    const { server, selection } = await editor({ 'tools.json': SHOP_TOOLS, 'tools.cases.yaml': 'cases: []' });
    const { document } = await server.open('tools.cases.yaml', text);
    return async (edit: object) => {
      const { value, refusal } = await server.request('toolgauge/editCase', { selection, edit });
      return refusal?.message ?? TextDocument.applyEdits(document, value.documentChanges[0].edits);
    };
  }

  test.each(['\n', '\r\n'])('changes only the lines that it must, with line breaks %j', async (lineBreak) => {
    const spelt = (text: string) => text.replaceAll('\n', lineBreak);
    const edit = await editing(spelt(CASES));
    const changed = (from: string | RegExp, to: string) => spelt(CASES.replace(from, to));

    expect(await edit({ type: 'accept', case: 'one' })).toBe(changed(/ +(origin|disputed).*\n/g, ''));
    expect(await edit({ type: 'also', case: 'one', calls: [] })).toBe(changed('true\n', 'true\n    also: [[]]\n'));
    expect(await edit({ type: 'also', case: 'two', calls: refund('2') })).toBe(
      changed('- []\n', '- []\n      - [{tool: refund_order, args: {order_id: "2"}}]\n'),
    );
    const added = await edit({ type: 'add', user: 'One!', expect: refund('3') });
    expect(added.startsWith(spelt(CASES))).toBe(true);
    expect(parse(added).cases[2]).toEqual({ id: 'one-2', user: 'One!', expect: refund('3') });
  });

  test('widens a case and settles its dispute, around its comments', async () => {
    const strict = `cases:
  # The policy.
  - id: one
    user: Refund order 1
    via: [] # at once
    before: [search_orders]
    confirm: true
    expect:
      - {tool: refund_order, free: []} # no more
    disputed: It is unfair.
  - id: two # stays
    user: Hi
    expect: []
`;
    const edit = await editing(strict);
    const free = [{ tool: 'refund_order', parameter: 'order_id' }];
    const steps = { via: ['search_orders'], before: ['search_orders'], confirm: true };
    expect(await edit({ type: 'also', case: 'one', free, ...steps, settles: true })).toBe(
      strict
        .replace(/ +(before|confirm|disputed).*\n/g, '')
        .replace('via: []', 'via: [search_orders]')
        .replace('free: []', 'free: [order_id]'),
    );
    expect(await edit({ type: 'delete', case: 'one' })).toBe(strict.replace(/ {2}- id: one.*unfair\.\n/s, ''));
  });

  test('changes nothing a second time', async () => {
    const edit = await editing(CASES);
    expect(await edit({ type: 'accept', case: 'two' })).toBe(CASES);
    expect(await edit({ type: 'also', case: 'two', via: ['search_orders'] })).toBe(CASES);
    expect(await edit({ type: 'also', case: 'two', calls: [] })).toBe(CASES);
  });

  test('refuses what would break the file', async () => {
    const edit = await editing(CASES);
    expect(await edit({ type: 'accept', case: 'gone' })).toContain('has no case `gone`');
    expect(await edit({ type: 'also', case: 'one', calls: refund(1) })).toContain('no valid call has');
    expect(await edit({ type: 'also', case: 'one', via: ['look'] })).toContain('no tool `look`');
    const sent = [{ tool: 'refund_order', args: { order_id: 1 } }];
    expect(await edit({ type: 'also', case: 'one', sent, calls: [] })).toContain(
      '`refund_order.order_id` must be a string',
    );
    expect(await edit({ type: 'add', user: 'refund  order 1', expect: [] })).toContain('`one` has this request');
    expect(await (await editing('cases: [{'))({ type: 'accept', case: 'one' })).toMatch(/tools.cases.yaml:1:\d+/);
  });

  test('creates the file for a first case', async () => {
    const { server, selection } = await editor({ 'tools.json': SHOP_TOOLS });
    const edit = { type: 'add', user: "Where's my 自転車?", expect: [] };
    const [create, { edits }] = (await server.request('toolgauge/editCase', { selection, edit })).value.documentChanges;
    expect(create).toEqual({ kind: 'create', uri: server.uriOf('tools.cases.yaml') });
    expect(parse(edits[0].newText).cases).toEqual([{ id: 'wheres-my-自転車', user: edit.user, expect: [] }]);
  });
});

describe('try', () => {
  test("asks as the author's agent, and holds each call to its own tool", async () => {
    const { server, gateway, selection, model } = await editor(
      refundFiles(1, { system: 'Be brief.', request: { temperature: 0.2 } }),
      () => ({
        calls: [
          ['search_orders', { query: 'bell' }],
          ['refund_order', { order_id: 7 }],
          ['ring', {}],
        ],
      }),
    );
    const { value } = await server.request('toolgauge/try', { selection, model, user: 'Do it all' });
    expect(value.problems.map(({ kind, call }) => [kind, call])).toEqual([
      ['type-coercion', 1],
      ['unknown-tool', 2],
    ]);
    expect(gateway.requests[0].body).toMatchObject({
      temperature: 0.2,
      messages: [{ content: 'Be brief.' }, { content: 'Do it all' }],
    });
  });

  test("gives a provider's fault as a refusal", async () => {
    const { server, selection, model } = await editor(refundFiles(1), () => fault(401, 'Bad key'));
    const { refusal } = await server.request('toolgauge/try', { selection, model, user: 'Hello' });
    expect(refusal.cause).toBe('auth');
  });
});

describe('curl', () => {
  const secrets = { apiKey: 'sk-very-secret', headers: { 'X-Team': 'open sesame' } };
  const AWKWARD = `It's "$HOME" \`date\` \\n\nnow`;
  const trial = { case: 'refund-0', probe: 'baseline', variant: null, repeat: 0 };

  test.skipIf(process.platform === 'win32').each(['chat', 'prompt'])(
    'sends what the run sent by the %s API, under every probe',
    async (api) => {
      const files = refundFiles(1, { system: AWKWARD, request: { temperature: 0.2 } });
      const { server, gateway, model, run } = await editor(
        files,
        ({ body, user }) => {
          if (user.includes('yes or no')) return { text: 'No.' };
          return body.messages.length > 2 ? { text: 'Done.' } : call('search_orders', { query: 'order' });
        },
        { demand: { authorization: `Bearer ${secrets.apiKey}`, 'X-Team': 'open sesame' } },
      );
      const { file } = await run({ probes: ['format', 'abstain', 'remedies', 'prompt'] }, { ...secrets, api });
      const sent = gateway.requests.map(({ body }) => body);
      const { trials } = (await server.request('toolgauge/readRun', { file })).value;
      expect(trials.some(({ detour }) => detour)).toBe(true);

      const repeated = new Set();
      for (const trial of trials) {
        // The settings name no API: the run's own is found.
        const { value } = await server.request('toolgauge/curl', { file, trial, model: { ...model, ...secrets } });
        expect(value).not.toMatch(/very-secret|sesame/);
        const env = { PATH: process.env.PATH, TOOLGAUGE_API_KEY: secrets.apiKey, TOOLGAUGE_X_TEAM: 'open sesame' };
        const { stdout } = await promisify(execFile)('sh', ['-c', value], { env });
        expect(stdout).toContain('chat.completion');
        expect(sent).toContainEqual(gateway.requests.at(-1)!.body);
        repeated.add(JSON.stringify(gateway.requests.at(-1)!.body));
      }
      expect(repeated.size).toBeGreaterThan(trials.length / 2);
    },
  );

  test.skipIf(process.platform === 'win32').each([
    ['messages', { authorization: `Bearer ${secrets.apiKey}`, 'anthropic-version': expect.any(String) }],
    ['gemini', { 'x-goog-api-key': secrets.apiKey }],
    ['converse', { authorization: `Bearer ${secrets.apiKey}` }],
  ])('has the path, headers and body of the %s API', async (api, headers) => {
    const { baseUrl, requests } = await mockServer({ status: 400, body: { message: 'Out of order' } });
    const { server, model, run } = await editor(refundFiles(1));
    const way = { baseUrl, apiKey: secrets.apiKey };
    const { file } = await run({ tool: 'refund_order', probes: ['baseline'] }, { ...way, api });
    const sent = requests.map(({ path, body }) => ({ path, body }));
    const { value } = await server.request('toolgauge/curl', { file, trial, model: { ...model, ...way } });
    const env = { PATH: process.env.PATH, TOOLGAUGE_API_KEY: secrets.apiKey };
    await promisify(execFile)('sh', ['-c', value], { env });
    const { path, body, headers: got } = requests[sent.length];
    expect(sent).toContainEqual({ path, body });
    expect(got).toMatchObject(headers);
  });

  test.each(['refund-0', 'refund-1'])('has the changes that the provider forced, answered or not: %s', async (id) => {
    const request = { temperature: 0.2, top_p: 0.9, max_tokens: 50 };
    const { server, gateway, model, run } = await editor(refundFiles(2, { request }), ({ body, user }) => {
      const refused = ['temperature', 'max_tokens'].find((name) => name in body);
      if (refused) return fault(400, `Unsupported parameter: ${refused}`);
      return user === 'Refund order 0' ? { text: 'No.' } : fault(400, 'Out of order');
    });
    const { file } = await run({ tool: 'refund_order', probes: ['baseline'] });
    const { value } = await server.request('toolgauge/curl', { file, trial: { ...trial, case: id }, model });
    const body = JSON.parse(/--data-raw '(.*)'$/s.exec(value)![1]);
    expect(body).toMatchObject({ top_p: 0.9, max_completion_tokens: 50 });
    expect(body).not.toHaveProperty('temperature');
    expect(gateway.requests.map((each) => each.body)).toContainEqual(body);
  });

  test('leaves the token of a command to a variable, and does not run the command', async () => {
    const { command: token, runs } = tokenCommand();
    const demand = { authorization: 'Bearer made-up-token-1' };
    const { server, model, run } = await editor(refundFiles(1), () => ({ text: 'No.' }), { demand });
    const { file } = await run({ tool: 'refund_order', probes: ['baseline'] }, { tokenCommand: token });
    const { value } = await server.request('toolgauge/curl', { file, trial, model: { ...model, tokenCommand: token } });
    expect(value).toContain(`-H 'authorization: Bearer '"$TOOLGAUGE_TOKEN"`);
    expect(value).not.toMatch(/made-up-token|token\.cjs/);
    expect(runs()).toBe(1);
  });

  test('is refused where there is no request, or no known address', async () => {
    const { server, model, run } = await editor(refundFiles(1));
    const { file } = await run();
    const refusalFor = async (choice: object) =>
      (await server.request('toolgauge/curl', { file, trial, model: choice })).refusal.message;
    expect(await refusalFor({ model: 'local' })).toContain('no HTTP request');
    expect(await refusalFor({ model: 'vscode:copilot/any' })).toContain('no HTTP request');
    expect(await refusalFor({ model: model.model })).toContain('Unknown provider "gateway"');
    expect(await refusalFor({ ...model, baseUrl: `${model.baseUrl}/other` })).toContain('another address');
  });
});
