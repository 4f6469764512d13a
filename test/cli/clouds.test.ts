import { readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { curlFor } from '../../server/src/lsp/curl';
import { readRun } from '../../server/src/eval/runner/read';
import { makeProject } from '../support/project';
import { SHOP_TOOLS } from '../support/shop';
import { mockServer } from '../unit/models/mock-server';

const CASES = `cases:
  - id: bell
    user: Refund my bell.
    results:
      search_orders: [{id: "1042"}]
    expect:
      - tool: refund_order
        args: {order_id: "1042"}
`;
const LOOK_UP = { name: 'search_orders', args: { query: 'bell' } };
const REFUND = { name: 'refund_order', args: { order_id: '1042' } };

const WIRES = {
  gemini: {
    env: { GEMINI_API_KEY: 'made-up-gemini-key' },
    reply: (functionCall) => ({
      candidates: [{ content: { parts: [{ functionCall, thoughtSignature: 'c2lnbmVk' }] }, finishReason: 'STOP' }],
    }),
  },
  bedrock: {
    env: {
      AWS_ACCESS_KEY_ID: 'MADEUPACCESSKEYID000',
      AWS_SECRET_ACCESS_KEY: 'made/up+secret/access/key',
      AWS_SESSION_TOKEN: 'made/up+session/token==',
    },
    reply: ({ name, args }) => {
      const reasoningContent = { reasoningText: { text: 'Hm.', signature: 'c2lnbmVk' } };
      const content = [{ reasoningContent }, { toolUse: { toolUseId: name, name, input: args } }];
      return { output: { message: { content } }, stopReason: 'tool_use' };
    },
  },
};

test.each(Object.entries(WIRES))(
  '%s: a case of two replies passes, and no key is kept',
  async (name, { env, reply }) => {
    // Like a careless gateway, the server repeats the headers that it got.
    const { origin, requests } = await mockServer(({ body, headers }) => ({
      body: { ...reply(JSON.stringify(body).includes('1042') ? REFUND : LOOK_UP), headers },
    }));
    const project = makeProject({ 'tools.json': SHOP_TOOLS, 'tools.cases.yaml': CASES });
    const flags = ['--case', 'bell', '--model', `${name}:m`, '--base-url', origin, '--format', 'json'];
    const variables = { ...env, AWS_REGION: 'eu-west-1', TOOLGAUGE_CACHE: project.path('cache') };
    const result = await project.start(['run', 'tools.json', '--probes', 'baseline', ...flags], variables).ended;

    expect(result.code, result.stderr).toBe(0);
    expect(result.json().trials).toMatchObject([{ case: 'bell', status: 'passed' }]);
    expect(requests.map(({ body }) => JSON.stringify(body).includes('c2lnbmVk'))).toEqual([false, true]);

    const files = readdirSync(project.root, { recursive: true, encoding: 'utf8' });
    const kept = files.filter((file) => statSync(project.path(file)).isFile()).map(project.read);
    const file = project.path(files.find((each) => /runs.*\.jsonl$/.test(each))!);
    const model = { model: `${name}:m`, baseUrl: origin };
    const curl = await curlFor({ file, trial: readRun(file).trials[0], model }, variables);
    expect(JSON.parse(/--data-raw '(.*)'$/s.exec(curl)![1])).toEqual(requests[1].body);

    const everything = [result.stdout, result.stderr, curl, ...kept].join('\n');
    expect(everything).toContain('[hidden]');
    for (const key of Object.values(env)) expect(everything).not.toContain(key);
  },
);
