import { drafts, reviews, type Asked, type Scripted } from './scripted-server';

export const DEPOT = ['bells', 'chains'].map((part) => ({
  name: `order_${part}`,
  description: `Order ${part}.`,
  input_schema: {
    type: 'object',
    properties: { amount: { type: 'integer', description: 'How many.' } },
    required: ['amount'],
  },
}));

export function draftsOrders(asked: Asked): Scripted {
  const { draftingFor = '', reviewing } = asked;
  if (reviewing) return reviews(asked);
  const part = draftingFor.replace('order_', '');
  return drafts(
    [`We need 5 more ${part}.`, { amount: 5 }],
    [`Get us 12 ${part}, please.`, { amount: 12 }],
    [`Could you restock 40 ${part}?`, { amount: 40 }],
  );
}

/** Drafts for the first tool. For the second it gives junk once, and then no answer. */
export function stallsAtChains(): (asked: Asked) => Scripted | Promise<Scripted> {
  let tries = 0;
  return (asked) => {
    if (asked.draftingFor !== 'order_chains') return draftsOrders(asked);
    return ++tries === 1 ? { text: 'I would rather not.' } : new Promise(() => {});
  };
}
