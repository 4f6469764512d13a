import { InputError } from '../base/errors';
import { shellQuoted } from '../base/text';
import { lastRequest } from '../eval/jobs/last-request';
import { modelRouteOf } from '../eval/jobs/header';
import { wireRequest } from '../models/http/wire-request';
import { wireFor } from '../models/http/wires';
import { APIS, EDITOR, type ModelChoice } from '../models/model';
import { openModel } from '../models/open';
import { LOCAL, parseSpec, showUrl, type Endpoint } from '../models/endpoint';
import type { Requests } from '../protocol';
import { readRun } from '../eval/runner/read';
import type { RunHeader } from '../eval/results/record';

/** The address comes from `model`, and so from the user's settings. The run file only confirms it. */
export async function curlFor(
  { file, trial, model }: Requests['toolgauge/curl']['params'],
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const run = readRun(file);
  if (run.header.suite)
    throw new InputError("A suite's run file does not hold all that was sent. Only a case can be copied as curl.");
  const { provider } = parseSpec(model.model);
  if (provider === LOCAL || provider === EDITOR) {
    const place = provider === LOCAL ? 'inside Toolgauge' : 'through the editor';
    throw new InputError(`${model.model} runs ${place}, so there is no HTTP request to copy.`);
  }
  const choice = await routeTaken(run.header, model, env);
  const { request, adaptations } = await lastRequest(run, trial);
  const { endpoint, path, body } = await wireRequest(choice, env, request, adaptations);
  return command(endpoint, path, body);
}

/** The user may have changed the API since the run. */
async function routeTaken(
  { model, route }: RunHeader,
  choice: ModelChoice,
  env: NodeJS.ProcessEnv,
): Promise<ModelChoice> {
  for (const api of [choice.api, ...APIS]) {
    const opened = await openModel({ ...choice, api }, { env });
    if (!route || route.digest === modelRouteOf(opened).digest) return { ...choice, api };
  }
  throw new InputError(
    `This run reached ${model} at another address, or with other headers, than your settings give. A run file holds no address: set it in toolgauge.endpoints.`,
  );
}

/** The prefix keeps a header such as `user` from sending the shell's own `$USER`. */
const variable = (name: string): string => `"$TOOLGAUGE_${name.toUpperCase().replace(/\W/g, '_')}"`;

function credentialOf({
  apiKey,
  needsKey,
  provider,
  api,
  authorize,
  keyHeader = wireFor(api).keyHeader,
  tokenCommand,
  tokenVariable,
}: Endpoint): string | undefined {
  const bearer = `'authorization: Bearer '`;
  if (tokenCommand) return bearer + variable('TOKEN');
  if (tokenVariable) return `${bearer}"$${tokenVariable}"`;
  if (apiKey === undefined && !needsKey && !authorize) return undefined;
  const key = provider?.keyVariable ? `"$${provider.keyVariable}"` : variable('API_KEY');
  return (keyHeader ? shellQuoted(`${keyHeader}: `) : bearer) + key;
}

/** Any header or query parameter may be secret, so each value is left to a shell variable. */
function command(endpoint: Endpoint, path: string, body: string): string {
  const { url, headers } = endpoint;
  const query = [...url.searchParams.keys()].map(
    (name, index) => shellQuoted(`${index === 0 ? '?' : '&'}${encodeURIComponent(name)}=`) + variable(name),
  );
  const names = [...new Headers(headers).keys()];
  const credential = names.includes('authorization') ? undefined : credentialOf(endpoint);
  return [
    `curl ${shellQuoted(showUrl(url) + path)}${query.join('')}`,
    ...(names.includes('content-type') ? [] : [`-H 'content-type: application/json'`]),
    ...Object.entries(wireFor(endpoint.api).headers?.(endpoint) ?? {})
      .filter(([name]) => !names.includes(name))
      .map(([name, value]) => `-H ${shellQuoted(`${name}: ${value}`)}`),
    ...(credential ? [`-H ${credential}`] : []),
    ...names.map((name) => `-H ${shellQuoted(`${name}: `)}${variable(name)}`),
    `--data-raw ${shellQuoted(body)}`,
  ].join(' \\\n  ');
}
