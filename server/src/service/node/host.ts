import { existsSync, statSync } from 'node:fs';
import { readFromDisk } from '../../base/syntax/source';
import { toolFilesIn } from '../../tools/search/discover';
import type { Host } from '../host';
import { runHeader, runsIn } from './run-store';

export const nodeHost: Host = {
  read: readFromDisk,
  exists: existsSync,
  stampOf(path) {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? `${stats.mtimeMs} ${stats.size} ${stats.mode}` : '';
    } catch {
      // An import may name a path that runs through a file, or one that we may not look at.
      return '';
    }
  },
  toolFilesIn,
  runsIn,
  runHeader,
  async listServerTools(server, inputs, signal) {
    const { listServerTools } = await import('../../tools/mcp/list');
    return listServerTools(server.resolve(process.env, inputs), { env: process.env, signal });
  },
};
