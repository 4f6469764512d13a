import { ServerClient, type StartOptions } from './client';
import type { Listed } from './listing';
import type { McpServer } from './server';

/** The server's tools and instructions, exactly as it sent them. When this settles, nothing that it started is left running. */
export async function listServerTools(server: McpServer, options: StartOptions): Promise<Listed> {
  const client = await ServerClient.start(server, options);
  await client.end();
  options.signal.throwIfAborted();
  return { tools: client.tools, instructions: client.instructions };
}
