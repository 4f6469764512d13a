import { call, type Asked, type Scripted } from './scripted-server';

const tool = (name: string, description: string, properties: object) => ({
  name,
  description,
  parameters: { type: 'object', properties, required: Object.keys(properties) },
});

export const TOOLS = [
  tool('find_orders', 'Find the orders of a customer by their name.', { name: { type: 'string' } }),
  tool('cancel_order', 'Cancel one of the orders for good.', {
    order_id: { type: 'string' },
    reason: { type: 'string' },
  }),
];

/** The child comes first, as a model may well write it. */
export const TABLES = [
  { name: 'orders', key: 'order_id', fields: ['item', 'day', 'status'], references: { customer_id: 'customers' } },
  { name: 'customers', key: 'customer_id', fields: ['name', 'city'], references: {} },
];

export const ROWS = {
  customers: ['Ana', 'Ben', 'Cy', 'Di', 'Ed', 'Flo'].map((name, index) => ({
    customer_id: `C${index + 1}`,
    name,
    city: index % 2 ? 'Oslo' : 'Lima',
  })),
  orders: Array.from({ length: 12 }, (_, index) => ({
    order_id: `A${index + 1}`,
    customer_id: 'nobody',
    item: index % 3 ? 'bell' : 'lamp',
    day: `2026-01-${10 + index}`,
    status: 'open',
  })),
};

export const BEHAVIOURS = {
  find_orders: {
    behaviour: {
      let: { ids: '[state.customers.*[name = $$.args.name].customer_id]' },
      returns: '[state.orders.*[customer_id in $ids]]',
    },
    example: { name: 'Ana' },
  },
  cancel_order: {
    behaviour: {
      require: [{ that: '$exists($lookup(state.orders, args.order_id))', error: 'No such order' }],
      effects: [{ merge: '["orders", args.order_id]', value: '{"status": "cancelled", "reason": args.reason}' }],
    },
    example: { order_id: 'A1', reason: 'Too dear' },
  },
};

export const task = (goal: string, name: string, order_id: string) => ({
  goal,
  knows: { name },
  actions: [
    { tool: 'find_orders', args: { name } },
    { tool: 'cancel_order', args: { order_id, reason: 'Not needed' } },
  ],
});

export const TASKS = [task('Call off the later of your two bells.', 'Ana', 'A3'), task('Drop your lamp.', 'Ben', 'A4')];

export const json = (value: unknown): Scripted => ({ text: JSON.stringify(value) });

/** The first message of a drafting request, which a correction follows. */
export const briefOf = ({ body }: Asked): string => body.messages.find(({ role }) => role === 'user')?.content ?? '';

export function draftsShop(asked: Asked): Scripted | undefined {
  const brief = briefOf(asked);
  const table = /^Write \d+ rows of (\w+)/m.exec(brief)?.[1];
  const behaviour = /^Write the behaviour of (\w+)/m.exec(brief)?.[1];
  if (brief.includes('Design the tables.')) return json({ tables: TABLES });
  if (table) return json({ rows: ROWS[table] });
  if (behaviour) return json(BEHAVIOURS[behaviour]);
  return brief.includes('Write a task') ? json(TASKS.find(({ goal }) => !brief.includes(goal)) ?? {}) : undefined;
}

/** Plays the user, who leaves once answered, and an agent that cancels this order. */
export function cancels(order_id: string, { body, tools, user }: Asked): Scripted {
  if (tools.length === 0) return json({ say: 'Cancel it.', consent: 'none', done: user.includes('Assistant:') });
  return body.messages.at(-1)?.role === 'tool'
    ? { text: 'Done.' }
    : call('cancel_order', { order_id, reason: 'Asked to' });
}
