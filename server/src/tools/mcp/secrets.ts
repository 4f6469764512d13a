import type { CommandServer, HttpServer, McpServer } from './server';

const HIDDEN = '***';
/** A shorter value would match ordinary words. */
const MIN_SECRET_LENGTH = 6;

const PROVIDERS = [
  ...['OPENAI', 'AZURE_AI', 'AZURE_INFERENCE', 'ANTHROPIC', 'CLAUDE', 'GEMINI', 'GOOGLE_GENERATIVE_AI', 'GOOGLE_GENAI'],
  ...['OPENROUTER', 'OLLAMA', 'MISTRAL', 'GROQ', 'XAI', 'DEEPSEEK', 'COHERE', 'TOGETHER', 'FIREWORKS', 'CEREBRAS'],
  ...['PERPLEXITY', 'LITELLM', 'AI_GATEWAY', 'TOOLGAUGE'],
];
const MODEL_KEY = new RegExp(
  `(^|_)(${PROVIDERS.join('|')})_(\\w+_)?(KEY|TOKEN|SECRET|HEADERS)(_|$)|^(GOOGLE_API_KEY|AZURE_API_KEY|AWS_BEARER_TOKEN_BEDROCK)$`,
  'i',
);
const SECRET_NAME = /(key|token|secret|password|passwd|credentials?|auth|authorization|cookie|signature|[_-]pat)$/i;
const URL_PASSWORD = /(?<=:\/\/[^\s/:@]*:)[^\s/@]+(?=@)/g;
const URL_PARAMETER = /(?<=[?&]([\w-]+)=)[^\s&#]+/g;
/** A variable gives nothing away, and a path or a flag may decide what runs. */
const TELLING = /\$\{|^[-./~\\]|^\w:\\|\.([cm]?[jt]s|py|sh)$/;

export function isModelKey(name: string): boolean {
  return MODEL_KEY.test(name);
}

export function withoutModelKeys(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isModelKey(name)));
}

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) || isModelKey(name);
}

type Hide = (secret: string) => string;
const mask: Hide = () => HIDDEN;

/** Text with the passwords and secret parameters of its URLs hidden. */
export function hideInUrls(text: string, hide = mask): string {
  return text
    .replace(URL_PASSWORD, (password) => (password.includes('${') ? password : hide(password)))
    .replace(URL_PARAMETER, (value, name: string) =>
      isSecretName(name) && !TELLING.test(value) ? hide(value) : value,
    );
}

/** The value of a variable, a header or a flag, hidden if its name says that it is a secret. */
function hideValue(name: string, value: string, hide = mask): string {
  return value && isSecretName(name) && !TELLING.test(value) ? hide(value) : hideInUrls(value, hide);
}

/** Hides the secret of `--token x`, `--token=x`, `TOKEN=x` and `Authorization: Bearer x`, but never a script. */
export function hideInArguments(args: readonly string[], hide = mask): string[] {
  return args.map((arg, index) => {
    const [, lead, name, value] = /^(([\w-]+)(?:=|: ?(?:Bearer |Basic )?))([^\s;|&$`()]+)$/.exec(arg) ?? [];
    if (lead && name && value && isSecretName(name)) return lead + hideValue(name, value, hide);
    const flag = args[index - 1] ?? '';
    return /^--[\w-]+$/.test(flag) && !/\s/.test(arg) ? hideValue(flag, arg, hide) : hideInUrls(arg, hide);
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

/** Gives a function that takes every secret within the server's reach out of a text. */
export function redactor(server: McpServer, env: NodeJS.ProcessEnv): (text: string) => string {
  const found = [...(server.secrets ?? [])];
  const collect: Hide = (secret) => {
    found.push(secret);
    return secret;
  };
  const variables = [...Object.entries(env), ...Object.entries('env' in server ? server.env : {})];
  for (const [name, value = ''] of variables) if (isSecretName(name)) collect(value);
  if ('url' in server) {
    hideInUrls(server.url, collect);
    Object.values(server.headers).forEach(collect);
  } else {
    hideInArguments(server.args, collect);
  }
  const secrets = found
    .flatMap((secret) => [secret, secret.replace(/^\w+ /, ''), ...secret.split('\n')])
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
  return (text) => hideInUrls(secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text));
}
