import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import splitCommand from 'string-argv';
import { InputError } from '../../base/errors';
import { readText } from '../../base/files';
import { entriesOf, isObject, itemsOf, member, type Json } from '../../base/json';
import { code } from '../../base/text';
import { parseSource } from '../../base/syntax/parse';
import type { SourceFile } from '../../base/syntax/source';
import { memberOf, membersOf, valueOf } from '../../base/syntax/tree';
import { commandLabel, urlLabel } from './label';
import { masked, withoutModelKeys } from './secrets';
import type { CommandServer, DeclaredServer, HttpServer, McpServer, ServerInput } from './server';
import { visible } from '../../base/visible';
import { showCommand, showHttp } from './display';
import { fillVariables, inputIdsIn } from './variables';

/** Where a workspace declares its servers. */
export const SERVER_FILES = ['.vscode/mcp.json', '.cursor/mcp.json', '.mcp.json'];

/** A server's entry in one of those files, with its variables unfilled. */
type Entry = (HttpServer & { namesClient?: boolean }) | (CommandServer & { envFile?: string; isSandboxed?: boolean });

/** The server that a flag or a toolset's `mcp` names. */
export function declareServer(commandOrUrl: string, cwd: string, headers: Record<string, string> = {}): DeclaredServer {
  const text = commandOrUrl.trim();
  if (/^[a-z]+:\/\//i.test(text)) {
    const server = checkHttp({ url: text, headers });
    return { name: urlLabel(new URL(text)), ...textsOf(server), inputs: [], resolve: () => server };
  }
  const [command, ...args] = splitCommand(text);
  if (!command) throw new InputError('Give the command that starts the MCP server, or its URL.');
  if (Object.keys(headers).length > 0) throw new InputError('Headers go only to an MCP server that has a URL.');
  const server = { command, args, env: {}, cwd };
  return { name: commandLabel([command, ...args]), ...textsOf(server), inputs: [], resolve: () => server };
}

/** The servers of one of `SERVER_FILES`. A faulty entry is listed too: `resolve` throws its fault. */
export function declaredServers(source: SourceFile, workspaceFolder: string): DeclaredServer[] {
  const { root, problems } = parseSource(source);
  const inputList = memberOf(root, 'inputs')?.value;
  const knownInputs = itemsOf(inputList && valueOf(inputList));
  const members = ['servers', 'mcpServers']
    .map((key) => memberOf(root, key)?.value)
    .flatMap((servers) => (servers?.type === 'object' ? membersOf(servers) : []));

  return [...new Map(members.map((found) => [found.name, found])).values()].map(({ name, value, key = value }) => {
    const place = { name: visible(String(name)), file: source.path };
    const placed = (error: unknown): InputError => {
      if (!(error instanceof InputError)) throw error;
      return source.errorAt(key, `Server ${code(place.name)}: ${error.message}`);
    };
    const faulty = (fault: InputError): DeclaredServer => ({
      ...place,
      written: fault.message,
      shown: fault.message,
      inputs: [],
      resolve() {
        throw fault;
      },
    });
    const problem = problems.find(({ offset }) => offset >= key.offset && offset < value.offset + value.length);
    if (problem) return faulty(source.errorAt(problem, problem.message));

    let entry: Entry;
    try {
      entry = readEntry(valueOf(value), workspaceFolder);
    } catch (error) {
      return faulty(placed(error));
    }
    const inputs = inputsOf(entry, knownInputs);
    return {
      ...place,
      ...textsOf(entry),
      inputs,
      resolve(env, answers) {
        const secrets: string[] = [];
        const fill = (text: string): string => fillVariables(text, { workspaceFolder, env, inputs, answers }, secrets);
        try {
          return { ...fillEntry(entry, fill, workspaceFolder), ...(secrets.length > 0 && { secrets }) };
        } catch (error) {
          throw placed(error);
        }
      },
    };
  });
}

function readEntry(entry: Json, workspaceFolder: string): Entry {
  if (!isObject(entry) || (entry.command ?? entry.url) === undefined) {
    throw new InputError('It needs a `command` or a `url`.');
  }
  const type = textOf('type', entry.type ?? (entry.command === undefined ? 'http' : 'stdio'));
  if (['http', 'streamable-http', 'streamableHttp'].includes(type)) {
    const headers = pairsOf('headers', entry.headers).map(([name, value]) => [name, textOf(name, value)] as const);
    const namesClient = (entry.auth ?? entry.oauth) !== undefined;
    return { url: textOf('url', entry.url), headers: Object.fromEntries(headers), namesClient };
  }
  if (type !== 'stdio' && type !== 'local') {
    throw new InputError(`Toolgauge reaches servers of type \`stdio\` and \`http\`, not ${code(visible(type))}.`);
  }
  if (!Array.isArray(entry.args ?? [])) throw new InputError('`args` must be a list.');
  const env = pairsOf('env', entry.env).map(
    ([name, value]) => [name, value === null ? undefined : textOf(name, value)] as const,
  );
  return {
    command: textOf('command', entry.command),
    args: itemsOf(entry.args).map((arg, index) => textOf(`args[${index}]`, arg)),
    env: Object.fromEntries(env),
    cwd: textOf('cwd', entry.cwd ?? workspaceFolder),
    envFile: entry.envFile === undefined ? undefined : textOf('envFile', entry.envFile),
    isSandboxed: entry.sandboxEnabled === true,
  };
}

function textOf(name: string, value: Json | undefined): string {
  if (value === undefined) throw new InputError(`${code(name)} is missing.`);
  if (typeof value === 'object') throw new InputError(`${code(visible(name))} must be text.`);
  return String(value);
}

function pairsOf(name: string, value: Json | undefined): [string, Json][] {
  if (!isObject(value ?? {})) throw new InputError(`${code(name)} must be a set of keys and values.`);
  return entriesOf(value);
}

function textsOf(entry: Entry): Pick<DeclaredServer, 'written' | 'shown'> {
  return { written: show(entry), shown: show(masked(entry)) };
}

function show(entry: Entry): string {
  if ('url' in entry) return showHttp(entry) + (entry.namesClient ? '\nwithout the OAuth settings of the file' : '');
  return showCommand(entry, entry.envFile) + (entry.isSandboxed ? '\noutside the sandbox that the file asks for' : '');
}

/** Only those that the entry uses. The user is asked for each, whatever its type. */
function inputsOf(entry: Entry, known: Json[]): ServerInput[] {
  const texts =
    'url' in entry
      ? [entry.url, ...Object.values(entry.headers)]
      : [entry.command, ...entry.args, ...Object.values(entry.env), entry.cwd, entry.envFile];
  return [...new Set(texts.flatMap((text) => inputIdsIn(text ?? '')))].map((id) => {
    const input = known.find((candidate) => member(candidate, 'id') === id);
    const description = member(input, 'description');
    return {
      id,
      ...(typeof description === 'string' && { description: visible(description) }),
      ...(member(input, 'password') === true && { password: true }),
    };
  });
}

function fillEntry(entry: Entry, fill: (text: string) => string, workspaceFolder: string): McpServer {
  if ('url' in entry) {
    const headers = Object.entries(entry.headers).map(([name, value]) => [name, fill(value)] as const);
    return checkHttp({ url: fill(entry.url), headers: Object.fromEntries(headers) });
  }
  const fromFile = entry.envFile === undefined ? {} : parseEnv(readText(resolve(workspaceFolder, fill(entry.envFile))));
  const env = Object.entries(entry.env).map(([name, value]) => [name, value && fill(value)] as const);
  return {
    command: fill(entry.command),
    args: entry.args.map(fill),
    env: { ...withoutModelKeys(fromFile), ...Object.fromEntries(env) },
    cwd: resolve(workspaceFolder, fill(entry.cwd)),
  };
}

/** `fetch` would refuse these too, but would quote the secret in its error. */
function checkHttp(server: HttpServer): HttpServer {
  const url = URL.canParse(server.url) ? new URL(server.url) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError('The URL of an MCP server must be a whole address that starts with http:// or https://.');
  }
  if (url.username || url.password) {
    throw new InputError('The URL of an MCP server cannot hold a user or a password. Send an `Authorization` header.');
  }
  for (const [name, value] of Object.entries(server.headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\xa0-\xff]/.test(value)) {
      throw new InputError(`The header ${code(visible(name))} has a character that HTTP does not allow.`);
    }
  }
  return server;
}
