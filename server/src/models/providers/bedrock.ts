import { AwsV4Signer } from 'aws4fetch';
import { type Adaptation, schemaInPrompt } from '../adaptation';
import type { Authorize } from '../endpoint';
import { ModelFault } from '../fault';
import type { Provider } from './provider';

const REGION = '[a-z]+(?:-[a-z]+)+-\\d+';
const KEYS = ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN'];

const withoutCachePoint: Adaptation = {
  id: 'no-cache-point',
  sentence: 'The model takes no cache point, so none was sent.',
  askedBy: /cachePoint|prompt caching/i,
  apply: ({ api, request }) => (api === 'converse' ? { request: { ...request, isUncached: true } } : undefined),
};

export const bedrock: Provider = {
  name: 'bedrock',
  label: 'Amazon Bedrock',
  keyVariable: 'AWS_BEARER_TOKEN_BEDROCK',
  secretVariables: KEYS,
  urlVariable: 'AWS_ENDPOINT_URL_BEDROCK_RUNTIME',
  regional: {
    variable: 'AWS_REGION',
    address(env) {
      const region = regionIn(env);
      return region && `https://bedrock-runtime.${region}.amazonaws.com`;
    },
  },
  exampleAddress: 'https://bedrock-runtime.us-east-1.amazonaws.com',
  apiPath: '/openai/v1',
  api: 'converse',
  promptApi: 'converse',
  authorize: signer,
  // Few of its models take a schema for the reply, and those only a part of JSON Schema.
  adaptations: [schemaInPrompt],
  remedies: [withoutCachePoint],
  errors: {
    spentQuota: /ServiceQuotaExceededException|too many tokens per day/i,
    unknownModel: /ResourceNotFoundException|model identifier is invalid|on-demand throughput/i,
    unparsableCall: /malformed_(tool_use|model_output)/,
  },
  advice: {
    unknownModel: () =>
      'Check the ID and the region, and that your account may use the model. Many need the ID of an inference profile, which begins with us., eu. or global.',
  },
};

/** It becomes part of a host name, so anything else counts as none. */
function regionIn({ AWS_REGION = '', AWS_DEFAULT_REGION = '' }: NodeJS.ProcessEnv): string | undefined {
  return RegExp(`^${REGION}$`).exec(AWS_REGION.trim() || AWS_DEFAULT_REGION.trim())?.[0];
}

/** Signs with the keys of the environment. Nothing else is asked for keys: no profile, and no metadata address. */
function signer(env: NodeJS.ProcessEnv, { hostname }: URL): Authorize | undefined {
  const [accessKeyId, secretAccessKey, sessionToken] = KEYS.map((name) => env[name]?.trim());
  if (!accessKeyId || !secretAccessKey) return undefined;
  const damaged = KEYS.find((name) => /[^!-~]/.test(env[name]?.trim() ?? ''));
  const region = RegExp(`\\.(${REGION})\\.(vpce\\.)?(amazonaws\\.com|api\\.aws)$`).exec(hostname)?.[1] ?? regionIn(env);
  const keys = { accessKeyId, secretAccessKey, sessionToken, region, service: 'bedrock', cache: new Map() };

  return async (request) => {
    // The error that a header would throw quotes the value.
    if (damaged)
      throw new ModelFault('auth', `${damaged} holds a character that no key has, such as a line break. Set it again.`);
    if (!region)
      throw new ModelFault('auth', 'A request to Bedrock is signed for a region. Set AWS_REGION, such as us-east-1.');
    const headers = { 'x-amz-content-sha256': await new AwsV4Signer({ ...keys, ...request }).hexBodyHash() };
    return Object.fromEntries((await new AwsV4Signer({ ...keys, ...request, headers }).sign()).headers);
  };
}
