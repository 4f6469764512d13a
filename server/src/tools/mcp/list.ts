import type { Json } from '../../base/json';
import { ServerClient, type StartOptions } from './client';
import type { McpServer } from './server';

/** The server's tools, exactly as it sent them. When this settles, nothing that it started is left running. */
export async function listServerTools(server: McpServer, options: StartOptions): Promise<Json[]> {
  const client = await ServerClient.start(server, options);
  await client.end();
  options.signal.throwIfAborted();
  return client.tools;
}
