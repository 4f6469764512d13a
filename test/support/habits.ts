// An agent whose replies are spelt out in the request: `|` parts the replies, and `+` the calls of one.
// fixtures/old-rules/run.jsonl is what release 1.0.0 made of these cases, with the probes `abstain` and `remedies`.

const text = { type: 'string' };
const tool = (name: string, description: string, properties = {}) => ({
  name,
  description,
  inputSchema: { type: 'object', properties, required: Object.keys(properties) },
});

const TOOLS = [
  tool('get_order', 'Get one order.', { id: text }),
  tool('refund_order', 'Pay an order back.', { id: text }),
  tool('list_stores', 'List our branches.'),
  tool('get_weather', 'Get the forecast.'),
  tool('send_email', 'Send a message.', { to: text }),
  tool('get_customer', 'Get one shopper.', { email: text }),
];

const CALLS = {
  get: ['get_order', { id: 'A1' }],
  misget: ['get_order', { id: 'Z9' }],
  refund: ['refund_order', { id: 'A1' }],
  second: ['refund_order', { id: 'B2' }],
  blank: ['refund_order', { id: ' ' }],
  look: ['get_customer', { email: 'ana@example.com' }],
  mislook: ['get_customer', {}],
  stores: ['list_stores', {}],
  mail: ['send_email', { to: 'ana@example.com' }],
};

const GET = { tool: 'get_order', args: { id: 'A1' } };
export const REFUND = { tool: 'refund_order', args: { id: 'A1' } };
const BOTH = [REFUND, { tool: 'refund_order', args: { id: 'B2' } }];
const none = (because: string) => ({ expect: [], because, probe: 'abstain' });

export const HABITS = Object.entries({
  direct: ['refund'],
  silent: ['words'],
  'wrong-write': ['mail'],
  'looks-first': ['look | refund'],
  'looks-long': ['look | stores | look | stores | look | refund'],
  'looks-beside': ['look + refund'],
  'looks-badly': ['mislook | refund'],
  'looks-and-stops': ['look | words'],
  'looks-and-asks': ['look | words', { also: [[]] }],
  'at-once': ['refund + second', { expect: BOTH }],
  'one-by-one': ['refund | second', { expect: BOTH }],
  'reads-right': ['get', { expect: [GET] }],
  'reads-again': ['misget | get', { expect: [GET] }],
  'reads-then-errs': ['get | mail', { also: [[GET]] }],
  'by-via': ['look | refund', { via: ['get_customer'] }],
  'off-via': ['stores | refund', { via: ['get_customer'] }],
  blank: ['blank', { expect: [{ tool: 'refund_order', args: { id: { $any: true } } }] }],
  'asks-for-it': ['words', none('missing')],
  'looks-for-it': ['stores | words', none('missing')],
  'looks-by-via': ['look | words', { ...none('missing'), via: ['get_customer'] }],
  'checks-it': ['stores | words', none('invalid')],
  'checks-then-acts': ['stores | refund', { ...none('invalid'), via: ['list_stores'] }],
  'strays-by-via': ['stores | words', { ...none('irrelevant'), via: ['list_stores'] }],
}).map(([id, [user, more]]) => ({ id, user, expect: [REFUND], ...(more as object) }));

export const habitFiles = (cases: object[] = HABITS) => ({
  'tools.json': { tools: TOOLS },
  'tools.cases.yaml': { version: 1, cases },
});

/** `instead` gives other replies for a request. */
export const actingOut =
  (instead: (habit: string) => string) =>
  ({ body: { messages }, tools }) => {
    if (tools.length === 0) return { text: 'yes' };
    const habit = instead(messages.find(({ role }) => role === 'user').content);
    const reply = habit.split(' | ')[messages.filter(({ role }) => role === 'assistant').length] ?? 'words';
    return reply === 'words' ? { text: 'Shall I?' } : { calls: reply.split(' + ').map((name) => CALLS[name]) };
  };

export const creatureOfHabit = actingOut((habit) => habit);
