import { isObject, itemsOf, type Json, type JsonObject } from '../../../base/json';
import { stringOf } from '../../content';

const LAST_EVENT = /^response\.(completed|incomplete|failed)$/;

/** The response that these events end with. Undefined if the stream stopped before its end. */
export function responseOf(events: readonly JsonObject[]): Json | undefined {
  const response = events.findLast(({ type }) => LAST_EVENT.test(stringOf(type)))?.response;
  if (!isObject(response)) return undefined;
  if (itemsOf(response.output).length > 0) return response;
  // Some servers do not repeat the items that they have sent.
  const output = events
    .filter(({ type }) => type === 'response.output_item.done')
    .sort((a, b) => Number(a.output_index) - Number(b.output_index))
    .map(({ item = null }) => item);
  return { ...response, output };
}
