import { EnvHttpProxyAgent, type Dispatcher } from 'undici';
import type { Proxies } from './proxy';

/** Apart from `proxy.ts`, so that undici loads only when something is sent. Time-outs are left to the caller. */
export function proxyAgent(proxies: Proxies, timeouts = { headersTimeout: 0, bodyTimeout: 0 }): Dispatcher {
  // Proxies often allow tunnels to port 443 only, so plain HTTP is forwarded.
  return new EnvHttpProxyAgent({ ...proxies, ...timeouts, proxyTunnel: false });
}
