import {
  collectInto,
  HIDDEN,
  hideInUrls,
  isModelKey,
  isSecret,
  isSecretName,
  type Mask,
  redactor,
  SECRET_MEMBER,
  valuesNamed,
} from '../../base/secrets';
import type { CommandServer, HttpServer, McpServer } from './server';

export function withoutModelKeys(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isModelKey(name)));
}

/** The value of a variable, a header or a flag, hidden if its name says that it is a secret. */
function hideValue(name: string, value: string, mask: Mask = () => HIDDEN): string {
  return isSecret(name, value) ? mask(value) : hideInUrls(value, mask);
}

/** Hides the secret of `--token x`, `--token=x`, `TOKEN=x` and `Authorization: Bearer x`, but never a script. */
export function hideInArguments(args: readonly string[], mask?: Mask): string[] {
  return args.map((arg, index) => {
    const [, lead, name, value] = /^(([\w-]+)(?:=|: ?(?:Bearer |Basic )?))([^\s;|&$`()]+)$/.exec(arg) ?? [];
    if (lead && name && value && isSecretName(name)) return lead + hideValue(name, value, mask);
    const flag = args[index - 1] ?? '';
    return /^--[\w-]+$/.test(flag) && !/\s/.test(arg) ? hideValue(flag, arg, mask) : hideInUrls(arg, mask);
  });
}

/** For logs and errors only. What is hidden may well be run, so nobody may be asked to agree to this. */
export function masked<Server extends CommandServer | HttpServer>(server: Server): Server {
  const hideValues = (values: CommandServer['env']): CommandServer['env'] =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value && hideValue(name, value)]));
  return 'url' in server
    ? { ...server, url: hideInUrls(server.url), headers: hideValues(server.headers) }
    : { ...server, args: hideInArguments(server.args), env: hideValues(server.env) };
}

const isPlainSetting = (name: string, value: string): boolean =>
  /key$/i.test(name) && !SECRET_MEMBER.test(name) && !isModelKey(name) && /^[a-z_-]{1,11}$/i.test(value);

/** Gives a function that takes every secret within the server's reach out of a text. */
export function serverRedactor(server: McpServer, env: NodeJS.ProcessEnv): (text: string) => string {
  const own =
    'url' in server
      ? [...Object.values(server.headers), ...(server.account?.secrets ?? [])]
      : valuesNamed(server.env, isSecretName);
  // The user's shell may hold a `SORT_KEY=created_at`, whose value is ordinary data in a result.
  const inherited = valuesNamed(env, (name) => isSecretName(name) && !isPlainSetting(name, env[name] ?? ''));
  const found = new Set([...(server.secrets ?? []), ...inherited, ...own]);
  if ('url' in server) hideInUrls(server.url, collectInto(found));
  else hideInArguments(server.args, collectInto(found));
  const parts = [...found].flatMap((secret) => [secret, secret.replace(/^\w+ /, ''), ...secret.split('\n')]);
  const redact = redactor(parts.flatMap((part) => [part, JSON.stringify(part).slice(1, -1)]));
  return (text) => hideInUrls(redact(text));
}
