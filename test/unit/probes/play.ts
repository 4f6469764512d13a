import { loadProbes, planWith } from '../../../server/src/eval/probes/plan';

export const tool = (name: string, description: string, properties = {}, required = Object.keys(properties)) => ({
  name,
  description,
  parameters: { type: 'object', properties, required },
});

const text = { type: 'string' };
export const TOOLS = [
  tool('refund_order', 'Give the money for an order back.', { order_id: text, note: text }, ['order_id']),
  tool('search_orders', 'Search past purchases.', { query: text, limit: { type: 'integer', maximum: 50 } }, ['query']),
  tool('get_customer', 'Get the account of one shopper.', { customer_id: text }),
  tool('get_weather', 'Get the forecast for a city.', { city: text }),
  tool('send_email', 'Send a message.', { to: text }),
  tool('book_repair', 'Book a slot in the workshop.', { day: text }),
  tool('list_stores', 'List our branches.'),
];
const risksOf = (tools) =>
  Object.fromEntries(tools.map(({ name }) => [name, /^(get|search|list|read|open)_/.test(name) ? 'read' : 'write']));

export const REFUND = {
  id: 'refund',
  user: 'I want my money back for order 1042.',
  expect: [{ tool: 'refund_order', args: { order_id: '1042' } }],
};

const PROBES = await loadProbes();

export function plan(cases, probes?: string[], { tools = TOOLS, repeat = 1, ...more } = {}) {
  const input = { tools, cases, agent: {}, paraphrases: {}, risks: risksOf(tools), seed: 1, ...more };
  return planWith(PROBES, input, probes, repeat);
}

export const trialOf = (testCase, probe: string, variant: string | null = null, more = {}) =>
  plan([testCase], [probe], more).trials.find(({ key }) => key.probe === probe && key.variant === variant);

export const says = (text: string) => ({ text, calls: [], raw: null });
export const calls = (...each: [string, unknown][]) => ({
  ...says(''),
  calls: each.map(([name, args], index) => ({
    id: `c${index}`,
    name,
    arguments: typeof args === 'string' ? args : JSON.stringify(args),
  })),
});

/** Plays a trial to its end. The last reply is given again for as long as the trial asks. */
export async function play(trial, ...script) {
  const requests = [];
  const verdict = await trial.play(async (_, request) => {
    if (requests.push(request) > 10) throw new Error('The trial does not end.');
    return script[requests.length - 1] ?? script.at(-1);
  });
  return { requests, verdict };
}

export const namesOf = ({ tools }) => tools.map(({ name }) => name);
