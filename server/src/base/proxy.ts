import { InputError } from './errors';

/** The proxy settings of the environment. Each is empty when it is not set. */
export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/i.test(hostname);
}

/** Either case of a variable's name will do, and a blank value counts as none. */
function valueOf(env: NodeJS.ProcessEnv, variable: string): string {
  return [env[variable.toLowerCase()], env[variable]].map((value) => value?.trim()).find(Boolean) ?? '';
}

function proxyIn(env: NodeJS.ProcessEnv, variable: string): string {
  const value = valueOf(env, variable);
  if (value === '') return '';
  const address = value.includes('://') ? value : `http://${value}`;
  // The value is not quoted, since it may hold a password.
  if (!URL.canParse(address) || !/^(https?|socks5?):/i.test(address))
    throw new InputError(`${variable} must be the address of a proxy, such as http://proxy.example:3128.`);
  return address;
}

/** A proxy elsewhere cannot reach this machine's servers, and must not see what is meant for them. */
export function proxiesFor(target: URL, env: NodeJS.ProcessEnv): Proxies {
  const [httpProxy, httpsProxy] = [proxyIn(env, 'HTTP_PROXY'), proxyIn(env, 'HTTPS_PROXY')];
  const used = (target.protocol === 'https:' && httpsProxy) || httpProxy;
  return used && isLoopback(target) && !isLoopback(new URL(used))
    ? { httpProxy: '', httpsProxy: '', noProxy: '' }
    : { httpProxy, httpsProxy, noProxy: valueOf(env, 'NO_PROXY') };
}
