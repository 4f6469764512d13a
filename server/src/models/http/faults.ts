import { listOf, plural } from '../../base/text';
import type { ToolDefinition } from '../../tools/definition';
import { type FaultCause, ModelFault, rootCause } from '../fault';
import { type Api, isNative } from '../model';
import { type Endpoint, showUrl } from '../endpoint';
import type { Received } from './client';
import { indicates, isRefusal, readProviderError } from './provider-error';

const NO_TOOL_SUPPORT =
  /not support (tools|tool use|tool calling|function)|support tool use|(tool|function) calling\W+is not (supported|enabled)|enable-auto-tool-choice|tool-call-parser|--jinja/i;
export const WANTS_RESPONSES = /\b(v1\/responses|responses api)\b|^reasoning_effort .*\btools\b/i;
const TOO_LONG = /context.(length|size|window)|(prompt|input) is too long|too many tokens|input token count/i;
const ABOUT_DEFINITIONS =
  /\btools\b|function_declarations|function_parameters|input_?schema|schema for function|schema conversion|tool names?\b/i;
const ABOUT_THE_REST = /tool_choice|messages[.[]|input\[|thought_signature|reasoning_content/;
/** The statuses of a wrong address or of missing access. */
const WRONG_WAY = [401, 403, 404, 405, 407];
/** The failures of a connection that say that nothing usable is there. Any other may pass. */
const NOBODY_THERE =
  /^E(CONNREFUSED|NOTFOUND|HOSTUNREACH|NETUNREACH|ADDRNOTAVAIL|PROTO)$|CONNECT_TIMEOUT|INVALID_ARG|CERT|SIGNATURE|WRONG_VERSION|PACKET_LENGTH/;

const CHECK_URL = 'Check the base URL: it usually ends in /v1.';
const CHECK_NATIVE_URL =
  "Check the base URL: it is the one that the vendor's SDK takes. For an OpenAI-compatible gateway, use `--api chat`.";

/** What was asked for; absent when listing models. */
interface Asked {
  model: string;
  tools: readonly ToolDefinition[];
  api: Api;
  hasAnswered: boolean;
}

/** Why what the server sent is no reply. */
export function answerFault(received: Received, endpoint: Endpoint, asked?: Asked): ModelFault {
  const { status: sent, headers } = received;
  const error = readProviderError(received.body, received.errorKind);
  const { quote, clues, isWebPage } = error;
  const status = sent < 300 ? (error.status ?? sent) : sent;
  const server = showUrl(endpoint.url);
  const checkUrl = isNative(endpoint.api) ? CHECK_NATIVE_URL : CHECK_URL;
  const fault = (cause: FaultCause, what: string, advice: string): ModelFault =>
    new ModelFault(
      cause,
      `${server} ${what} (HTTP ${status}${quote && `: ${quote}`}). ${advice}`,
      retryAfterMs(headers) ?? error.retryAfterMs,
    );

  if (!isRefusal(received) && !isWebPage) {
    const what = quote ? `something that this API does not define (${quote})` : 'an empty answer';
    return new ModelFault('bad-reply', `${server} sent ${what}. ${checkUrl}`);
  }
  if (status >= 300 && status < 400) {
    const location = headers.get('location') ?? '';
    const target = URL.canParse(location, server) ? showUrl(new URL(location, server)) : 'another address';
    return new ModelFault(
      'unreachable',
      `${server} redirects to ${target}. Keys and headers are not sent on, so correct the base URL.`,
    );
  }
  if (indicates(clues, 'spendCap')) {
    return fault(
      'quota',
      'says that a spend limit is reached',
      "Raise the limit in the provider's console, or wait until it resets. Fewer requests at once will not help.",
    );
  }
  if (status === 402 || indicates(clues, 'spentQuota')) {
    return fault('quota', 'says that the quota or credit is spent', 'Add credit, or use another key or model.');
  }
  const serverFault = (): ModelFault => fault('server', 'failed', 'Try again later, or look at its log.');
  if (status === 429 || (status < 300 && /rate.?limit/i.test(clues))) {
    return fault('rate-limit', 'is limiting the rate of requests', 'Lower the concurrency, or try again later.');
  }
  // A page is not the API's own word. It is taken as final only from an address that has never given a reply.
  if (isWebPage && status !== 413 && status < 500 && (asked?.hasAnswered || !WRONG_WAY.includes(status))) {
    return fault('bad-reply', 'answered with a web page', checkUrl);
  }
  // The key, the name and the address have worked, whatever an ailing server now says of them.
  if (status >= 500 && asked?.hasAnswered && !TOO_LONG.test(clues)) return serverFault();
  if (status < 500 && indicates(clues, 'filtered'))
    return fault('rejected-request', 'filtered the request', 'Reword the case.');
  if (status === 401 || status === 403 || status === 407 || indicates(clues, 'badKey')) {
    return fault('auth', 'refused access', `${accessAdvice(endpoint)}, and any header that a gateway needs.`);
  }
  if (asked && NO_TOOL_SUPPORT.test(clues)) {
    return fault(
      'no-tool-calling',
      `takes no tools for "${asked.model}"`,
      'Turn tool calling on in the server, or put the tools in the prompt: Use Prompt Mode in the editor, `--api prompt` on the command line.',
    );
  }
  if (asked && indicates(clues, 'unknownModel') && !ABOUT_DEFINITIONS.test(clues)) {
    const advice =
      endpoint.provider?.advice?.unknownModel(asked.model) ?? 'Check the name, and that your account may use it.';
    return fault('unknown-model', `has no model "${asked.model}"`, advice);
  }
  if (status === 408 || status === 504)
    return fault('server', 'timed out', 'Lower the concurrency, or try again later.');
  if (status === 404 || status === 405 || status === 501) {
    const api = asked?.api === 'responses' ? ' If the server lacks the Responses API, use `--api chat`.' : '';
    return fault('unreachable', isWebPage ? 'answered with a web page' : 'has no such API', checkUrl + api);
  }
  if (status === 413 || TOO_LONG.test(clues)) {
    return fault(
      'rejected-request',
      'finds the request too long',
      'Offer fewer tools, or give the model a larger context.',
    );
  }
  if (asked && status < 500 && WANTS_RESPONSES.test(clues)) {
    const other = asked.api === 'responses' ? 'chat' : 'responses';
    return fault('rejected-request', 'rejected the request', `This model may need \`--api ${other}\`.`);
  }
  if (
    asked?.tools.length &&
    status >= 400 &&
    status < 500 &&
    ABOUT_DEFINITIONS.test(clues) &&
    !ABOUT_THE_REST.test(clues)
  ) {
    const tool = blamedTool(clues, asked.tools);
    const what = tool ? `the definition of "${tool.name}"` : 'the tool definitions';
    return fault('rejected-definition', `rejected ${what}`, 'Linting for this provider may show what to change.');
  }
  if (status >= 400 && status < 500 && status !== 409 && status !== 424) {
    return fault(
      'rejected-request',
      'rejected the request',
      'Check the messages and the `request` settings in the case file.',
    );
  }
  return serverFault();
}

export function missingKeyFault(endpoint: Endpoint): ModelFault {
  return new ModelFault('auth', `${showUrl(endpoint.url)} needs an API key. Set one${keyPlace(endpoint)}.`);
}

export function timeoutFault({ url, timeoutSeconds }: Endpoint): ModelFault {
  return new ModelFault(
    'timeout',
    `${showUrl(url)} gave no answer in ${plural(timeoutSeconds, 'second')}. Lower the concurrency, or raise the time-out.`,
  );
}

export function connectionFault(error: unknown, endpoint: Endpoint): ModelFault {
  const { code = '', message } = rootCause(error);
  const server = showUrl(endpoint.url);
  const proxyStatus = Number(/^Proxy [\w ]+\((\d+)\)/.exec(message)?.[1]);
  if (proxyStatus) {
    return new ModelFault(
      proxyStatus === 407 ? 'auth' : proxyStatus < 500 ? 'unreachable' : 'network',
      `The proxy did not pass the request on to ${server} (HTTP ${proxyStatus}). Check the address, user name and password in HTTPS_PROXY or HTTP_PROXY, or add the host to NO_PROXY.`,
    );
  }
  const reason = code || message;
  if (!NOBODY_THERE.test(code)) {
    return new ModelFault(
      'network',
      `The connection to ${server} broke (${reason}). Check the network and the server, then try again.`,
    );
  }
  let advice =
    endpoint.provider?.advice?.unreachable ?? 'Check the base URL and the network, and that the server is running.';
  if (/CERT|SIGNATURE/.test(code))
    advice = 'Its certificate is not trusted. For a private authority, set NODE_EXTRA_CA_CERTS.';
  else if (/SSL|EPROTO/.test(code)) advice = 'Check whether the base URL should begin with http://.';
  else if (endpoint.proxies.httpProxy || (endpoint.url.protocol === 'https:' && endpoint.proxies.httpsProxy))
    advice += ' A proxy is set: check it too, or add the host to NO_PROXY.';
  return new ModelFault('unreachable', `Cannot reach ${server} (${reason}). ${advice}`);
}

function accessAdvice(endpoint: Endpoint): string {
  if (endpoint.tokenCommand) return 'Check the account and scope of the token command';
  if (endpoint.tokenVariable) return `Check that ${endpoint.tokenVariable} has not expired`;
  return `${endpoint.apiKey ? 'Check the API key' : 'No API key was sent. Set one'}${keyPlace(endpoint)}`;
}

function keyPlace({ provider }: Endpoint): string {
  const others = provider?.secretVariables ? `; or else ${listOf(provider.secretVariables)}` : '';
  return provider?.keyVariable ? ` (${provider.keyVariable}, or the key saved in the editor${others})` : '';
}

function blamedTool(clues: string, tools: readonly ToolDefinition[]): ToolDefinition | undefined {
  if (tools.length === 1) return tools[0];
  // Bedrock counts from 1 where it writes `member`.
  const nth = /\btools\.(\d+)\.member/.exec(clues)?.[1];
  if (nth !== undefined) return tools[Number(nth) - 1];
  // Gemini puts every function in tools[0], so its own index comes first.
  const index = (/function_declarations\[(\d+)/.exec(clues) ?? /\btools(?:\[|\.|['"], ?)(\d+)/.exec(clues))?.[1];
  if (index !== undefined) return tools[Number(index)];
  const quoted = Array.from(clues.matchAll(/['"`]([^'"`\s]+)['"`]/g), (match) => match[1]);
  return quoted.map((name) => tools.find((tool) => tool.name === name)).find(Boolean);
}

function retryAfterMs(headers: Headers): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const waits = [
    parseFloat(headers.get('retry-after-ms') ?? ''),
    after ? Number(after) * 1000 : NaN,
    Date.parse(after) - Date.now(),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
