import type { JsonObject } from '../../base/json';
import type { Called } from '../verdicts/conversation';

export type CallResult = Pick<Called, 'result' | 'error' | 'changes' | 'emulated'>;
export type Call = Omit<Called, keyof CallResult>;

/** What stands behind the tools during one conversation. */
export interface Environment {
  /** Gives undefined for a call that it has no answer to. */
  call(call: Call, signal?: AbortSignal): Promise<CallResult | undefined> | CallResult | undefined;
  /** What the calls so far have left. A change replaces the object. */
  readonly state?: JsonObject;
  close?(): Promise<void> | void;
}

/** A call goes to each in turn, until one answers. The state is that of the first which has one. */
export function layered(...layers: Environment[]): Environment {
  return {
    async call(call, signal) {
      for (const layer of layers) {
        const answer = await layer.call(call, signal);
        if (answer) return answer;
      }
      return undefined;
    },
    get state() {
      return layers.find(({ state }) => state)?.state;
    },
    async close() {
      await Promise.all(layers.map(async (layer) => layer.close?.()));
    },
  };
}
