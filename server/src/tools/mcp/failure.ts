import { stripVTControlCharacters } from 'node:util';
import { ProtocolError, SdkHttpError, UnsupportedProtocolVersionError } from '@modelcontextprotocol/client';
import { messageOf } from '../../base/errors';
import { listOf, truncate } from '../../base/text';
import { ServerFault, type ServerConnection } from './connection';
import { visible } from '../../base/visible';
import { commandLine } from './display';
import { masked, serverRedactor } from './secrets';
import type { McpServer } from './server';

const SHOWN_LINES = 20;
const SHOWN_LINE_LENGTH = 300;

// Redacted before it is cut, so that no half of a secret is left.
function shownLines(text: string, server: McpServer, env: NodeJS.ProcessEnv): string[] {
  return serverRedactor(
    server,
    env,
  )(stripVTControlCharacters(text))
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .map((line) => visible(truncate(line.replaceAll('\t', '  '), SHOWN_LINE_LENGTH)));
}

/** Its command or URL, without secrets. */
export function shownAddress(server: McpServer, env: NodeJS.ProcessEnv): string {
  const address = 'url' in server ? server.url.replace(/[?#].*/s, '') : commandLine(masked(server));
  return shownLines(address, server, env).join(' ');
}

export interface Failure {
  connection?: ServerConnection;
  error: unknown;
  /** The tool that was being called, if any. */
  tool?: string;
}

/** `what` is the rest of a sentence that starts with the server. `message` also has its address and its last output. */
export function describeFailure(
  server: McpServer,
  env: NodeJS.ProcessEnv,
  { connection, error, tool }: Failure,
): { what: string; message: string; isUnauthorized: boolean } {
  const explained = error instanceof ServerFault ? error.message : (connection?.explain(error, tool) ?? explain(error));
  const what = shownLines(explained.replace(/\n\s*/g, ' '), server, env).join(' ');
  const output = (connection?.output() ?? []).flatMap(([heading, text]) => {
    const tail = shownLines(text, server, env).slice(-SHOWN_LINES);
    return tail.length > 0 ? [heading, ...tail.map((line) => `  ${line}`)] : [];
  });
  const message = [`The MCP server \`${shownAddress(server, env)}\` ${what}`, ...output].join('\n');
  return { what, message, isUnauthorized: isUnauthorized(error) };
}

export function isUnauthorized(error: unknown): boolean {
  return error instanceof SdkHttpError && error.data.status === 401;
}

function explain(error: unknown): string {
  if (error instanceof UnsupportedProtocolVersionError) {
    return `speaks only protocol revision ${listOf(error.supported)}, which Toolgauge does not. Update Toolgauge.`;
  }
  return error instanceof ProtocolError
    ? `answered with error ${error.code}. Look in its log for the cause: ${error.message}`
    : `broke the protocol. Check it against the MCP specification: ${messageOf(error)}`;
}
