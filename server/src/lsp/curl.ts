import { InputError } from '../base/errors';
import { code } from '../base/text';
import { routeOf } from '../benchmark/prepare';
import { adapt, standingAdaptations } from '../models/http/adaptations';
import { chat } from '../models/http/chat';
import { responses } from '../models/http/responses';
import { EDITOR, type Model, type ModelChoice, type ModelRequest } from '../models/model';
import { openModel } from '../models/open';
import { inPromptMode } from '../models/prompted/prompt-mode';
import { LOCAL, parseSpec, resolveEndpoint, showUrl, type Endpoint } from '../models/providers';
import { planTrials } from '../probes/plan';
import type { TrialKey } from '../probes/trial';
import type { Requests } from '../protocol';
import { readRun } from '../run/read';
import type { Run, RunHeader } from '../run/record';
import { recordedRequest } from '../summary/request';
import { isConversation } from '../summary/verdicts';

/** The address comes from `model`, and so from the user's settings. The run file only confirms it. */
export async function curlFor(
  { file, trial, model }: Requests['toolgauge/curl']['params'],
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const run = readRun(file);
  if (run.header.suite)
    throw new InputError("A suite's run file does not hold all that was sent. Only a case can be copied as curl.");
  const { provider, name } = parseSpec(model.model);
  if (provider === LOCAL || provider === EDITOR) {
    const place = provider === LOCAL ? 'inside Toolgauge' : 'through the editor';
    throw new InputError(`${model.model} runs ${place}, so there is no HTTP request to copy.`);
  }
  const { endpoint, opened } = await routeTaken(run.header, model, env);
  const sent = await asSent(lastRequest(run, trial), opened);
  const { request, api } = standingAdaptations(endpoint).reduce(adapt, {
    request: sent,
    api: endpoint.api,
    forced: [],
  });
  const wire = api === 'responses' ? responses : chat;
  return command(endpoint, wire.path, wire.write(name, request));
}

/** The user may have changed the API since the run. */
async function routeTaken(
  { model, route }: RunHeader,
  choice: ModelChoice,
  env: NodeJS.ProcessEnv,
): Promise<{ endpoint: Endpoint; opened: Model }> {
  for (const api of [choice.api, 'chat', 'responses', 'prompt'] as const) {
    const opened = await openModel({ ...choice, api }, { env });
    if (!route || route.digest === routeOf(opened).digest)
      return { endpoint: resolveEndpoint({ ...choice, api }, env), opened };
  }
  throw new InputError(
    `This run reached ${model} at another address, or with other headers, than your settings give. A run file holds no address: set it in toolgauge.endpoints.`,
  );
}

/** What the run file does not record, such as the style of a prompt, follows from planning the trial again. */
function lastRequest({ header, trials }: Run, key: TrialKey): ModelRequest {
  const isSameAsking = (other: TrialKey): boolean =>
    other.case === key.case && other.probe === key.probe && other.variant === key.variant;
  const record = trials.find((each) => isSameAsking(each) && each.repeat === key.repeat);
  if (!record) throw new InputError(`This run has no such trial of the case ${code(key.case)}.`);
  if (isConversation(record)) {
    throw new InputError(
      `${code(key.case)} is a conversation, and a run file does not hold all that was sent in it. Only a case can be copied as curl.`,
    );
  }

  const { toolset, agent, cases, paraphrases = {}, settings } = header;
  const input = { tools: toolset.tools, risks: toolset.risks ?? {}, agent, cases, paraphrases, seed: settings.seed };
  const opening = planTrials(input, settings.probes, 1)
    .trials.find((each) => isSameAsking(each.key))
    ?.next([]);
  if (!opening) throw new InputError('This Toolgauge plans other trials than the one that made the run.');
  return { ...opening, ...recordedRequest(header, record) };
}

/** The request as prompt mode hands it on. */
async function asSent(request: ModelRequest, model: Model): Promise<ModelRequest> {
  let sent = request;
  const complete: Model['complete'] = (handed) => {
    sent = handed;
    return Promise.resolve({ text: '', calls: [], raw: null });
  };
  await inPromptMode({ ...model, complete }, model.isPrompted ?? false).complete(request, new AbortController().signal);
  return sent;
}

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
/** The prefix keeps a header such as `user` from sending the shell's own `$USER`. */
const variable = (name: string): string => `"$TOOLGAUGE_${name.toUpperCase().replace(/\W/g, '_')}"`;

/** Any header or query parameter may be secret, so each value is left to a shell variable. */
function command({ url, headers, apiKey, needsKey, keyVariable }: Endpoint, path: string, body: string): string {
  const query = [...url.searchParams.keys()].map(
    (name, index) => quoted(`${index === 0 ? '?' : '&'}${encodeURIComponent(name)}=`) + variable(name),
  );
  const names = [...new Headers(headers).keys()];
  const sendsKey = (apiKey !== undefined || needsKey) && !names.includes('authorization');
  const key = keyVariable === undefined ? variable('API_KEY') : `"$${keyVariable}"`;
  return [
    `curl ${quoted(showUrl(url) + path)}${query.join('')}`,
    ...(names.includes('content-type') ? [] : [`-H 'content-type: application/json'`]),
    ...(sendsKey ? [`-H 'authorization: Bearer '${key}`] : []),
    ...names.map((name) => `-H ${quoted(`${name}: `)}${variable(name)}`),
    `--data-raw ${quoted(body)}`,
  ].join(' \\\n  ');
}
