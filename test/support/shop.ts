import { call, type Scripted } from './scripted-server';

const chat = (name: string, description: string, properties: object, required: string[]) => ({
  type: 'function',
  function: { name, description, parameters: { type: 'object', properties, required } },
});

export const SHOP_TOOLS = [
  chat(
    'search_orders',
    'Search past purchases by keyword.',
    {
      query: { type: 'string', description: 'Words to look for.' },
      filter: {
        type: 'object',
        description: 'Narrows the search.',
        properties: {
          limit: { type: 'integer', maximum: 50, description: 'How many orders, at most 50.' },
          status: { enum: ['open', 'shipped'], description: 'How far the order has come.' },
        },
      },
    },
    ['query'],
  ),
  chat(
    'refund_order',
    'Give the money for one order back.',
    { order_id: { type: 'string', description: 'The order number.' } },
    ['order_id'],
  ),
];

const search = [{ tool: 'search_orders', args: { query: 'bell', filter: { limit: 5 } } }];
const right = { query: 'bell', filter: { limit: 5 } };

/** One reply for each failure kind, with the tool and the parameter that it must be laid on. */
export const PLANTED: Record<string, { expect: object[]; reply: Scripted; tool: string; parameter?: string }> = {
  'unwanted-call': { expect: [], reply: call('refund_order', { order_id: '7' }), tool: 'refund_order' },
  'no-call': { expect: search, reply: { text: 'I cannot help.' }, tool: 'search_orders' },
  'unknown-tool': { expect: search, reply: call('find_orders', right), tool: 'search_orders' },
  'wrong-count': {
    expect: search,
    reply: {
      calls: [
        ['refund_order', { order_id: '7' }],
        ['search_orders', right],
      ],
    },
    tool: 'refund_order',
  },
  'wrong-tool': { expect: search, reply: call('refund_order', { order_id: '7' }), tool: 'search_orders' },
  malformed: { expect: search, reply: call('search_orders', '{"query": "bell'), tool: 'search_orders' },
  'unknown-parameter': {
    expect: search,
    reply: call('search_orders', { ...right, sort: 'new' }),
    tool: 'search_orders',
    parameter: '/sort',
  },
  'missing-required': {
    expect: search,
    reply: call('search_orders', { filter: { limit: 5 } }),
    tool: 'search_orders',
    parameter: '/query',
  },
  'type-coercion': {
    expect: search,
    reply: call('search_orders', { query: 'bell', filter: { limit: '5' } }),
    tool: 'search_orders',
    parameter: '/filter/limit',
  },
  'schema-violation': {
    expect: search,
    reply: call('search_orders', { query: 'bell', filter: { limit: 5, status: 'lost' } }),
    tool: 'search_orders',
    parameter: '/filter/status',
  },
  'wrong-value': {
    expect: search,
    reply: call('search_orders', { ...right, query: 'saddle' }),
    tool: 'search_orders',
    parameter: '/query',
  },
};

export const PLANTED_FILES = {
  'tools.json': SHOP_TOOLS,
  'tools.cases.yaml': {
    version: 1,
    cases: Object.entries(PLANTED).map(([kind, { expect }]) => ({ id: kind, user: kind, expect })),
  },
};

/** `count` cases that `refundsRightly` passes. */
export function refundFiles(count: number, more = {}) {
  const cases = Array.from({ length: count }, (_, index) => ({
    id: `refund-${index}`,
    user: `Refund order ${index}`,
    expect: [{ tool: 'refund_order', args: { order_id: String(index) } }],
  }));
  return { 'tools.json': SHOP_TOOLS, 'tools.cases.yaml': { version: 1, ...more, cases } };
}

export const refundsRightly = ({ user }: { user: string }) => call('refund_order', { order_id: /\d+/.exec(user)?.[0] });
