import { expect, test } from 'vitest';
import { answerOf } from '../../../server/src/eval/runner/live/answer';
import { serverRedactor } from '../../../server/src/tools/mcp/secrets';

const SECRET = 'hush/hush-1234';
const redact = serverRedactor({ command: 'shop', args: [], cwd: '.', env: {}, secrets: [SECRET, '20240917'] }, {});
const answer = (result, schema?) => answerOf({ result, latencyMs: 7 }, schema, redact);
const said = (text: unknown) => ({
  content: [{ type: 'text', text: typeof text === 'string' ? text : JSON.stringify(text) }],
});

test.each([
  [{ error: 'No such order' }, 'No such order'],
  [{ error: { code: 404, message: 'No such order' } }, 'No such order'],
  [{ error: true, message: 'No such order' }, 'No such order'],
  [{ success: false, message: 'No such order' }, 'No such order'],
  [{ ok: false }, '{"ok":false}'],
  ['Error: no such order', 'Error: no such order'],
  ['TypeError: id is undefined\n    at find (shop.js:3:1)', 'TypeError: id is undefined'],
  ['Error fetching order 7: gone', 'Error fetching order 7: gone'],
  ['Failed to reach the database', 'Failed to reach the database'],
  ['Traceback (most recent call last):\n  File "shop.py"\nKeyError: 7\n', 'KeyError: 7'],
  [{ status: 404, error: 'No such order', id: 7 }, 'No such order'],
  [{ id: 7, state: 'failed', error: 'Disk full' }, undefined],
  [{ error: null, id: 7 }, undefined],
  [{ error: '', id: 7 }, undefined],
  [{ error: false }, undefined],
  [{ error: {} }, undefined],
  [{ error: 0.03, slope: 2 }, undefined],
  [{ ok: true, error: 'none' }, undefined],
  [{ job: { error: 'Out of memory' } }, undefined],
  [[{ error: 'Out of memory' }], undefined],
  ['Error handling guide', undefined],
  ['# Errors\nError: is how each message opens.', undefined],
  ['ERROR: disk full\nINFO: cleaned up\nINFO: done', undefined],
])('the success %j hides the error %j', (text, hiddenError) => {
  expect(answer(said(text)).hiddenError).toBe(hiddenError);
  expect(answer({ ...said(text), isError: true })).not.toHaveProperty('hiddenError');
});

test('a refusal without words is still one', () => {
  expect(answer({ content: [], isError: true }).error).toBe('The call failed, with no message.');
  expect(answer({ resultType: 'input_required', requestState: 'a' }).error).toContain('declines');
});

test('a result is held to its `outputSchema`, unless it is an error', () => {
  const schema = { properties: { orders: { items: { required: ['id'] } } } };
  const breachOf = (result) => answer(result, schema).breach;
  expect(breachOf({ structuredContent: { orders: [{ id: 1 }] } })).toBeUndefined();
  expect(breachOf({ structuredContent: { orders: [{ id: 1 }, {}] } })).toBe('`orders[].id` must be present.');
  expect(breachOf(said('None'))).toContain('has no `structuredContent`');
  expect(breachOf({ ...said('Gone'), isError: true })).toBeUndefined();
  expect(answer({ structuredContent: {} }, { $ref: '#/missing' })).not.toHaveProperty('breach');
});

test('the model hears the text, or else the structured result', () => {
  const structuredContent = { total: 2 };
  expect(answer({ ...said('Two'), structuredContent })).toMatchObject({ text: 'Two', value: { total: 2 } });
  expect(answer({ structuredContent })).toMatchObject({
    text: '{"total":2}',
    value: { total: 2 },
    tokens: 3,
    latencyMs: 7,
  });
});

test('what is not text is described', () => {
  const data = Buffer.alloc(3000).toString('base64');
  const content = [
    { type: 'image', mimeType: 'image/png', data },
    { type: 'resource', resource: { uri: 'file:///a.pdf', blob: data } },
    { type: 'resource', resource: { uri: 'file:///a.txt', text: 'Hello' } },
    { type: 'resource_link', uri: `data:image/png;base64,${data}` },
    null,
  ];
  expect(answer({ content }).text.split('\n')).toEqual([
    '[image, image/png, 3,000 bytes]',
    '[resource, file:///a.pdf, 3,000 bytes]',
    'Hello',
    '[resource_link, data:image/png;base64]',
    '[unreadable content]',
  ]);
});

test('a long result is cut after its secrets are hidden, and counts in full', () => {
  const { text, value, tokens, isCut } = answer(said(`${'x'.repeat(99_990)}${SECRET}${'x'.repeat(300_007)}`));
  expect(text).toMatch(/^x{99990}\*\*\*x+…\n\[Cut: the result has 400,000 characters\.\]$/);
  expect({ value, tokens, isCut }).toEqual({ value: text, tokens: 100_000, isCut: true });
});

test('what nests too deep is not read as a value', () => {
  const deep = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
  expect(answer(said(deep)).value).toBe(deep);
  expect(answer({ ...said('Deep'), structuredContent: JSON.parse(deep) })).toMatchObject({
    value: 'Deep',
    breach: expect.stringContaining('nests over 200 levels'),
  });
});

test.each([
  said(`It is ${SECRET}`),
  said(`{"seen":"${SECRET.replace('/', '\\/')}"}`),
  said('{"password" : "hush hush"}'),
  said('DB_PASSWORD=hushhush'),
  said('DB_PASSWORD="hush hush"'),
  said("api_key = 'hush'"),
  said('password: hush1234'),
  said('X-Api-Key: hush1234'),
  said('SLACK_TOKEN=hush1234hush1234'),
  said('postgres://shop:hushhush@db/shop'),
  said(`sk-${'hush'.repeat(8)}`),
  { ...said(`Bad token ${SECRET}`), isError: true },
  { structuredContent: { [SECRET]: [{ api_key: 'hush', pin: 20240917 }] } },
])('no part of the answer to %j holds its secret', (result) => {
  const whole = JSON.stringify(answer(result, { additionalProperties: false }));
  expect(whole).not.toMatch(/hush|20240917/);
  expect(whole).toContain('***');
});

test('ordinary data stays as it was sent', () => {
  const text = '{ "key": "PROJ-1234", "page_token": "abcdef123456", "id": 12345678901234567890 }';
  expect(answer(said(text)).text).toBe(text);
});

test.each(['connect(password=password, port=1)', 'login(api_key=self.api_key)', 'password: string;', 'by created_at'])(
  '%s holds no secret',
  (text) => {
    const inShell = serverRedactor({ command: 'shop', args: [], cwd: '.', env: {} }, { SORT_KEY: 'created_at' });
    expect(answerOf({ result: said(text), latencyMs: 7 }, undefined, inShell).text).toBe(text);
  },
);

test.each([
  [{ content: [{ type: 'image', data: 'AAAA' }] }, { content: [{ type: 'image', data: 'BBBB' }] }],
  [said('{"id":1234567890123456781}'), said('{"id":1234567890123456799}')],
])('results that read alike are told apart: %j', (one, other) => {
  expect(answer(one).value).toEqual(answer(other).value);
  expect(answer(one).digest).not.toBe(answer(other).digest);
  expect(answer(one).digest).toBe(answer(one).digest);
});
