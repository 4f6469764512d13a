import type { Account } from './account';

export interface CommandServer {
  command: string;
  args: string[];
  /** Laid over our own environment. A variable without a value is taken out of it. */
  env: Record<string, string | undefined>;
  cwd: string;
}

export interface HttpServer {
  url: string;
  headers: Record<string, string>;
  /** Without one, a 401 is final. */
  account?: Account;
}

/** A way to an MCP server, with every variable filled in. */
export type McpServer = (CommandServer | HttpServer) & {
  /** The secrets that were filled in, wherever they now stand. No message may show them. */
  secrets?: string[];
};

/** A value that the user must give before a server can be reached. */
export interface ServerInput {
  id: string;
  description?: string;
  password?: boolean;
}

/** A server as a flag or a file names it. Nothing has been started or sent. */
export interface DeclaredServer {
  name: string;
  /** The file that declares it, if one does. */
  file?: string;
  /** All that would be run or sent, for the user to agree to. Nothing is hidden, and variables stand unfilled. */
  written: string;
  /** The same for a log, with what looks like a secret hidden. */
  shown: string;
  inputs: ServerInput[];
  /** Throws an `InputError` for a variable that has no value or may not be read. */
  resolve(env: NodeJS.ProcessEnv, inputs: Record<string, string>): McpServer;
}
