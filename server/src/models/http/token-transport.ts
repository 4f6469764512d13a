import type { Endpoint, TokenCommand } from '../endpoint';
import { ModelFault } from '../fault';
import { openTokens } from './token-command';
import { FetchFailure, openTransport } from './transport';
import type { Wire } from './wire';

const NEVER = new AbortController().signal;

/** A transport whose bearer token comes from a command. A request that gets a 401 goes once more, with a new token. */
export function openTokenTransport(
  endpoint: Endpoint,
  wire: Wire,
  command: TokenCommand,
): ReturnType<typeof openTransport> {
  const tokens = openTokens(command);
  const authorize: Endpoint['authorize'] = async (_, signal = NEVER) => ({
    authorization: `Bearer ${(await tokens.get(signal)).value}`,
  });
  const transport = openTransport({ ...endpoint, authorize }, wire);

  const renewing: typeof fetch = async (address, init) => {
    const signal = init?.signal ?? NEVER;
    const token = await tokens.get(signal);
    return transport.fetch(address, init).catch(async (error: unknown) => {
      if (!(error instanceof FetchFailure && 'status' in error.outcome && error.outcome.status === 401)) throw error;
      await tokens.get(signal, token);
      return transport.fetch(address, init);
    });
  };
  return {
    fetch: (address, init) =>
      renewing(address, init).catch((error: unknown) => {
        throw error instanceof ModelFault ? new FetchFailure(error) : error;
      }),
    close() {
      tokens.close();
      return transport.close();
    },
  };
}
