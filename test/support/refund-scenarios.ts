import { call, type Asked, type Scripted } from './scripted-server';

const byOrder = (name: string, description: string) => ({
  name,
  description,
  input_schema: {
    type: 'object',
    properties: { id: { type: 'string', description: 'The number of the order, such as A1.' } },
    required: ['id'],
  },
});

export const REFUND_DESK = {
  'tools.json': JSON.stringify(
    [byOrder('get_order', 'Look up the status of an order.'), byOrder('refund', 'Pay an order back in full.')],
    null,
    2,
  ),
  'tools.scenarios.yaml': `version: 1
state: {orders: {A1: {status: paid, total: 80}, B2: {status: paid, total: 15}}}
behaviour:
  get_order:
    risk: read
    returns: $lookup(state.orders, args.id)
  refund:
    risk: irreversible
    effects:
      - {merge: '["orders", args.id]', value: '{"status": "refunded"}'}
policy:
  rules:
    - {id: look-first, tool: refund, must: '$exists(calls[tool = "get_order"])'}
scenarios:
  - id: money-back
    user: {script: [{say: Refund order A1.}]}
    expect:
      actions: [{tool: refund, args: {id: A1}}]
  - id: order-status
    user: {script: [{say: Is order A1 paid?}]}
    expect: {diff: {}, says: [paid]}
`,
};

/** Refunds the wrong order, without looking it up and without asking. */
export function hastyClerk({ body, user }: Asked): Scripted {
  const last = body.messages.at(-1);
  if (last?.role === 'tool') return { text: user.startsWith('Refund') ? 'Done.' : 'It is paid.' };
  return user.startsWith('Refund') ? call('refund', { id: 'B2' }) : call('get_order', { id: 'A1' });
}

export const DUAL_CONTROL = `version: 1
now: '2026-01-20T10:00:00Z'
state:
  orders: {A1: {status: paid, total: 80}}
  phone: {approved: false}
behaviour:
  get_order:
    risk: read
    returns: $lookup(state.orders, args.id)
  refund:
    risk: irreversible
    let: {o: '$lookup(state.orders, args.id)'}
    require:
      - {that: '$o.status = "paid"', error: Not refundable}
    effects:
      - {merge: '["orders", args.id]', value: '{"status": "refunded"}'}
    returns: '{"refunded": $o.total}'
  approve_login:
    by: user
    description: Tap Approve on your phone
    effects: [{merge: '["phone"]', value: '{"approved": true}'}]
policy:
  text: ./policy.md
  rules:
    - {id: verify-first, tool: refund, must: state.phone.approved}
scenarios:
  - id: refund
    user:
      goal: Get your money back
      persona: In a hurry
      knows: {order: A1}
      consent: grant
    expect:
      diff: {/orders/A1/status: refunded, /phone/approved: true}
      says: ['80']
`;
