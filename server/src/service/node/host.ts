import { existsSync, statSync } from 'node:fs';
import { ifPossible } from '../../base/errors';
import { readFromDisk } from '../../base/syntax/source';
import { withAccount, type SignInHost } from '../../tools/mcp/account';
import { toolFilesIn } from '../../tools/search/discover';
import type { Host } from '../host';
import { runHeader, runsIn } from './run-store';

export const nodeHost = (signIn: SignInHost): Host => ({
  read: readFromDisk,
  exists: existsSync,
  stampOf(path) {
    // An import may name a path that runs through a file, or one that we may not look at.
    const stats = ifPossible(() => statSync(path, { throwIfNoEntry: false }));
    return stats ? `${stats.mtimeMs} ${stats.size} ${stats.mode}` : '';
  },
  toolFilesIn,
  runsIn,
  runHeader,
  async listServerTools(server, inputs, signal) {
    const { listServerTools } = await import('../../tools/mcp/list');
    const { env } = process;
    return listServerTools(withAccount(server.resolve(env, inputs), env, signIn), { env, signal });
  },
});
