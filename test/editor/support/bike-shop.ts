import { readFileSync } from 'node:fs';
import { call, fault, type Asked, type Scripted } from '../../support/scripted-server';

const example = (name: string) => readFileSync(`examples/bike-shop/${name}`, 'utf8');

export const BIKE_SHOP = { 'tools.json': example('tools.json'), 'tools.cases.yaml': example('tools.cases.yaml') };

/** In a default run of the example: nine cases as written and under three format changes, and eight without their tool. */
export const TRIALS = 44;

/** The line, from 1, of the first `text` in the example's tools. */
export function lineOf(text: string): number {
  const tools = BIKE_SHOP['tools.json'];
  return tools.slice(0, tools.indexOf(text)).split('\n').length;
}

/** A model that makes one mistake of each of three kinds, and a fourth when the tools are reordered. */
export function shopAssistant({ user, tools }: Asked): Scripted {
  if (tools.length < 4) return { text: 'I have no tool for that.' };
  const isReordered = tools.map(({ name }) => name).join() !== 'search_products,get_order,track_order,book_repair';
  const replies: [string, Scripted][] = [
    ['helmets', call('search_products', { query: 'helmet', max_price: 60 })],
    ['saddles', call('search_products', { query: 'saddles', limit: '3' })],
    ['1042', call('get_order', { order_id: '1042' })],
    ['2210', call('get_order', { order_id: '2210' })],
    ['3307', call(isReordered ? 'get_order' : 'track_order', { order_id: '3307' })],
    ['1875', call('get_order', { order_id: '1875' })],
    ['flat tyre', call('book_repair', { service: 'puncture', day: 'tomorrow' })],
    ['brakes', call('book_repair', { service: 'brakes', day: '2026-03-10' })],
    ['Thanks', { text: 'You are welcome!' }],
  ];
  return replies.find(([words]) => user.includes(words))?.[1] ?? fault(400, `Nothing is scripted for: ${user}`);
}
