import { visible } from '../../base/visible';
import type { CommandServer, HttpServer } from './server';

/** In quotes where its ends would not be plain, or where it could be taken for what `visible` spells out. */
function word(text: string): string {
  return visible(/^[^\s"']+$/.test(text) && !/\\u[\da-f]{4}/.test(text) ? text : JSON.stringify(text));
}

export function commandLine({ command, args }: Pick<CommandServer, 'command' | 'args'>): string {
  return [command, ...args].map(word).join(' ');
}

export function showCommand(server: CommandServer, envFile?: string): string {
  return [
    commandLine(server),
    `in ${word(server.cwd)}`,
    ...Object.entries(server.env).map(([name, value]) =>
      value === undefined ? `without ${word(name)}` : `with ${word(name)}=${word(value)}`,
    ),
    ...(envFile === undefined ? [] : [`with the variables of ${word(envFile)}`]),
  ].join('\n');
}

export function showHttp({ url, headers }: HttpServer): string {
  return [word(url), ...Object.entries(headers).map(([name, value]) => `with ${word(name)}: ${word(value)}`)].join(
    '\n',
  );
}
