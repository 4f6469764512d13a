import type { ToolDefinition } from '../../toolset/definition';
import { type FaultCause, ModelFault } from '../fault';
import { type Endpoint, showUrl } from '../providers';
import { rootCause } from '../root-cause';
import type { Complaint } from './complaint';

const BAD_KEY = /invalid.api.key|api.key.(not.valid|invalid)|(incorrect|valid) api key/i;
const SPENT_QUOTA =
  /insufficient_quota|credit.balance|billing_hard_limit|insufficient (credits?|balance|funds)|budget.(has been )?exceeded/i;
const UNKNOWN_MODEL =
  /model_not_found|DeploymentNotFound|not_found_error model|(unknown|invalid|no such|not a valid) model|\bmodels?\b.{0,200}(not found|not exist)|no endpoints found for/i;
const NO_TOOL_SUPPORT = /not support (tools|tool use|function)|support tool use|enable-auto-tool-choice|--jinja/i;
const TOO_LONG = /context.(length|size|window)|prompt is too long|too many tokens/i;
const ABOUT_DEFINITIONS =
  /\btools\b|function_declarations|function_parameters|input_?schema|schema for function|schema conversion|tool names?\b/i;
const DROPPED = new Set([
  'ECONNRESET',
  'ECONNABORTED',
  'EPIPE',
  'UND_ERR_SOCKET',
  'UND_ERR_RES_CONTENT_LENGTH_MISMATCH',
]);

const CHECK_URL = 'Check the base URL: it usually ends in /v1.';

/** A request that the server answered with something other than a reply. */
export interface Refusal {
  status: number;
  headers: Headers;
  complaint: Complaint;
  /** What was asked for; absent when listing models. */
  asked?: { model: string; tools: readonly ToolDefinition[] };
}

export function refusalFault({ status: sent, headers, complaint, asked }: Refusal, endpoint: Endpoint): ModelFault {
  const { quote, clues, isWebPage } = complaint;
  const status = sent < 300 ? (complaint.status ?? sent) : sent;
  const server = showUrl(endpoint.url);
  const fault = (cause: FaultCause, what: string, advice: string): ModelFault =>
    new ModelFault(
      cause,
      `${server} ${what} (HTTP ${status}${quote && `: ${quote}`}). ${advice}`,
      retryAfterMs(headers),
    );

  if (status >= 300 && status < 400) {
    const location = headers.get('location') ?? '';
    const target = URL.canParse(location, server) ? showUrl(new URL(location, server)) : 'another address';
    return new ModelFault(
      'unreachable',
      `${server} redirects to ${target}. Keys and headers are not sent on, so correct the base URL.`,
    );
  }
  if (status === 402 || SPENT_QUOTA.test(clues)) {
    return fault('quota', 'says that the quota or credit is spent', 'Add credit, or use another key or model.');
  }
  if (status === 429 || (status < 300 && /rate.?limit/i.test(clues))) {
    return fault('rate-limit', 'is limiting the rate of requests', 'Lower the concurrency, or try again later.');
  }
  if (status === 401 || status === 403 || status === 407 || BAD_KEY.test(clues)) {
    const key = endpoint.apiKey
      ? `Check the API key${keyPlace(endpoint)}`
      : `No API key was sent. Set one${keyPlace(endpoint)}`;
    return fault('auth', 'refused access', `${key}, and any header that a gateway needs.`);
  }
  if (asked && NO_TOOL_SUPPORT.test(clues)) {
    return fault(
      'rejected-definition',
      `takes no tools for "${asked.model}"`,
      'Choose a model that calls tools, or turn tool calling on in the server.',
    );
  }
  if (asked && UNKNOWN_MODEL.test(clues) && !ABOUT_DEFINITIONS.test(clues)) {
    const advice = endpoint.advice?.unknownModel(asked.model) ?? 'Check the name, and that your account may use it.';
    return fault('unknown-model', `has no model "${asked.model}"`, advice);
  }
  if (status === 408 || status === 504)
    return fault('timeout', 'timed out', 'Lower the concurrency, or try again later.');
  if (status === 404 || status === 405 || status === 501 || (isWebPage && status < 500 && status !== 413)) {
    const api =
      asked && endpoint.api === 'responses' ? ' If the server lacks the Responses API, choose the chat API.' : '';
    return fault('unreachable', isWebPage ? 'answered with a web page' : 'has no such API', CHECK_URL + api);
  }
  if (status === 413 || TOO_LONG.test(clues)) {
    return fault(
      'rejected-request',
      'finds the request too long',
      'Offer fewer tools, or give the model a larger context.',
    );
  }
  if (/\b(v1\/responses|responses api)\b/i.test(clues) && endpoint.api === 'chat') {
    return fault('rejected-request', 'rejected the request', 'Choose the responses API for this model.');
  }
  if (
    asked?.tools.length &&
    status < 500 &&
    ABOUT_DEFINITIONS.test(clues) &&
    !/tool_choice|messages[.[]|input\[/.test(clues)
  ) {
    const tool = blamedTool(clues, asked.tools);
    const what = tool ? `the definition of "${tool.name}"` : 'the tool definitions';
    return fault('rejected-definition', `rejected ${what}`, 'Linting for this provider may show what to change.');
  }
  if (status >= 400 && status < 500 && status !== 409) {
    return fault(
      'rejected-request',
      'rejected the request',
      'Check the messages and the `request` settings in the case file.',
    );
  }
  return fault('server', 'failed', 'Try again later, or look at its log.');
}

/** An answer with status 200 that is neither a reply nor an error. */
export function junkFault({ quote }: Complaint, endpoint: Endpoint): ModelFault {
  const what = quote ? `something that this API does not define (${quote})` : 'an empty answer';
  return new ModelFault('bad-reply', `${showUrl(endpoint.url)} sent ${what}. ${CHECK_URL}`);
}

export function missingKeyFault(endpoint: Endpoint): ModelFault {
  return new ModelFault('auth', `${showUrl(endpoint.url)} needs an API key. Set one${keyPlace(endpoint)}.`);
}

export function connectionFault(error: unknown, endpoint: Endpoint): ModelFault {
  const { code = '', syscall, message } = rootCause(error);
  const server = showUrl(endpoint.url);
  const reason = code || message;
  if (code === 'UND_ERR_HEADERS_TIMEOUT' || code === 'UND_ERR_BODY_TIMEOUT') {
    return new ModelFault('timeout', `${server} gave no answer in time. Lower the concurrency, or try again later.`);
  }
  if (DROPPED.has(code) || syscall === 'read' || syscall === 'write') {
    return new ModelFault(
      'network',
      `The connection to ${server} broke (${reason}). Check the network and the server, then try again.`,
    );
  }
  let advice = endpoint.advice?.unreachable ?? 'Check the base URL and the network, and that the server is running.';
  if (/CERT|SIGNATURE/.test(code))
    advice = 'Its certificate is not trusted. For a private authority, set NODE_EXTRA_CA_CERTS.';
  else if (/SSL|TLS|EPROTO/.test(code)) advice = 'Check whether the base URL should begin with http://.';
  return new ModelFault('unreachable', `Cannot reach ${server} (${reason}). ${advice}`);
}

function keyPlace({ keyVariable }: Endpoint): string {
  return keyVariable ? ` (${keyVariable}, or the key saved in the editor)` : '';
}

function blamedTool(clues: string, tools: readonly ToolDefinition[]): ToolDefinition | undefined {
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
