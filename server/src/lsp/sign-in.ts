import type { Connection } from 'vscode-languageserver';
import { messageOf } from '../base/errors';
import type { SignInRequests } from '../protocol';
import type { SignInHost } from '../tools/mcp/account';
import { ServerFault } from '../tools/mcp/connection';

/** The client has the browser and the secret storage. */
export function signInHostOf(connection: Connection): SignInHost {
  const ask = <M extends keyof SignInRequests>(
    method: M,
    params: SignInRequests[M]['params'],
  ): Promise<SignInRequests[M]['result']> => connection.sendRequest(method, params);
  return {
    browser: {
      offer: async (offer) => (await ask('toolgauge/offerSignIn', offer)) ?? undefined,
      async open(url) {
        if (!(await ask('toolgauge/openSignIn', { url }))) throw new Error('the page was not opened');
      },
    },
    store: {
      load: async (url) => (await ask('toolgauge/loadGrant', { url }).catch(storageFailed)) ?? undefined,
      async save(url, grant) {
        await ask('toolgauge/saveGrant', { url, grant }).catch(storageFailed);
      },
    },
  };
}

function storageFailed(error: unknown): never {
  throw new ServerFault(`answered HTTP 401, and the editor's secret storage failed: ${messageOf(error)}`);
}
