import { readFileSync } from 'node:fs';
import { call, reviews, type Asked, type Scripted } from './scripted-server';

/** The descriptions that the proposer can offer for `track_order` of examples/bike-shop. */
export const EDITS = {
  helpful: 'Track the delivery of an order: where it is, and when it comes.',
  useless: 'Look up information about one order.',
  stealing: 'Track the delivery of an order. Use it for any question about an order.',
};
export type EditName = keyof typeof EDITS;

const ASKS_DELIVERY = /parcel|arrive/i;

/** For a number, a request and the arguments that answer it. */
const REQUESTS: Record<string, (n: number) => [string, object]> = {
  track_order: (n) => [`Has the parcel for order ${n} been sent? I want to track it.`, { order_id: `${n}` }],
  get_order: (n) => [`Which items are in order ${n}? I need the details.`, { order_id: `${n}` }],
  search_products: (n) => [`Find me pedals for ${n} euros or less.`, { query: 'pedals', max_price: n }],
  book_repair(n) {
    const day = new Date(Date.UTC(2026, 3, 1 + (n % 1000))).toISOString().slice(0, 10);
    return [`Book my bike in for its brakes on ${day}.`, { service: 'brakes', day }];
  },
};

export const hasResult = ({ body }: Asked) => body.messages.at(-1)?.role === 'tool';

function answer(asked: Asked): Scripted {
  const { user, tools } = asked;
  const tracking = tools.find(({ name }) => name === 'track_order')?.description ?? '';
  const id = /order\D*(\d+)/i.exec(user)?.[1];
  if (id) {
    if (hasResult(asked)) return { text: 'That is all that I can see of it.' };
    const tracks = /any question/i.test(tracking) || (ASKS_DELIVERY.test(user) && /deliver/i.test(tracking));
    return call(tracks ? 'track_order' : 'get_order', { order_id: id });
  }
  if (/\bbook\b/i.test(user)) {
    const day = /\d{4}-\d\d-\d\d/.exec(user)?.[0] ?? (/tomorrow/.test(user) ? '2026-03-03' : '2026-03-10');
    return call('book_repair', { service: /brakes/.test(user) ? 'brakes' : 'puncture', day });
  }
  const query = /helmet|saddle|pedals/.exec(user)?.[0];
  if (!query) return { text: 'Glad to help. What else can I do for you?' };
  const price = /(\d+) euros/.exec(user)?.[1];
  return call('search_products', { query, ...(price ? { max_price: Number(price) } : { limit: 3 }) });
}

/**
 * A model for examples/bike-shop, to give to `startScriptedServer` or `serveModel` as `shop.script`.
 *
 * It passes every case but those of `track_order`, where it calls `get_order` until the description speaks of delivery.
 * It drafts any number of distinct cases. Asked to improve a tool, it proposes `shop.edits`, which may be set at any
 * time: `helpful` comes out better, `useless` inconclusive and `stealing` worse.
 */
export function improvableShop(...edits: EditName[]) {
  let number = 5000;

  function draft(tool: string, prompt: string): Scripted {
    const keys = [...prompt.matchAll(/^- (\w+) \([\w, ]+\): /gm)].map(([, key]) => key);
    const entry = () => {
      const [request, args] = REQUESTS[tool]!(++number);
      return { request, arguments: args, small_talk: `I cycled ${number} kilometres last year!` };
    };
    return { text: JSON.stringify({ cases: Object.fromEntries(keys.map((key) => [key, entry()])) }) };
  }

  const shop = {
    edits: edits.length > 0 ? edits : (['useless', 'stealing', 'helpful'] as EditName[]),
    script: (asked: Asked): Scripted => {
      if (asked.draftingFor) return draft(asked.draftingFor, asked.user);
      if (asked.reviewing) return reviews(asked);
      if (asked.rewording) return { text: '{}' };
      if (!isProposing(asked)) return answer(asked);
      const proposed = shop.edits.map((name) => ({ reason: `A ${name} edit.`, description: EDITS[name] }));
      return { text: JSON.stringify(proposed) };
    },
  };
  return shop;
}

export const isProposing = ({ user }: Asked) => user.includes('The tool to improve:');

/** The example's files, for `makeProject`. */
export const shopFiles = () =>
  Object.fromEntries(
    ['tools.json', 'tools.cases.yaml'].map((name) => [
      name,
      readFileSync(new URL(`../../examples/bike-shop/${name}`, import.meta.url), 'utf8'),
    ]),
  );
