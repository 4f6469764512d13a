import { InputError } from '../../base/errors';
import type { Provider } from './provider';

/** An address of the API that is versioned by date: a deployment's, or that of Responses. */
const DATED = /^(.*\/openai)\/(?:deployments\/([^/]+)(?:\/chat\/completions)?|responses)\/*$/;

export const azure: Provider = {
  name: 'azure',
  label: 'Azure OpenAI',
  keyVariable: 'AZURE_OPENAI_API_KEY',
  tokenVariable: 'AZURE_OPENAI_AD_TOKEN',
  urlVariable: 'AZURE_OPENAI_ENDPOINT',
  exampleAddress: 'https://my-resource.openai.azure.com',
  apiPath: '/openai/v1',
  api: 'responses',
  locate(given, chosen, env) {
    const [, root, deployment] = DATED.exec(given.pathname) ?? [];
    if (root === undefined) return undefined;
    const version = given.searchParams.get('api-version') || env.OPENAI_API_VERSION?.trim();
    if (!version)
      throw new InputError('This Azure address needs a version. Add ?api-version=… to it, or set OPENAI_API_VERSION.');
    const api = chosen ?? (deployment ? 'chat' : 'responses');
    if (api !== 'responses' && !deployment)
      throw new InputError(
        "This is Azure's address for Responses. For another API, give a deployment's or the resource's.",
      );
    // Responses lies beside the deployments, and takes the name of one in its body.
    const onlyModel = api === 'responses' ? undefined : deployment;
    const url = new URL(given);
    url.pathname = onlyModel ? `${root}/deployments/${onlyModel}` : root;
    url.searchParams.set('api-version', version);
    // Here a bearer token is taken for one of Entra ID.
    return { url, api, keyHeader: 'api-key', onlyModel };
  },
  errors: { filtered: /content management policy/i, unknownModel: /DeploymentNotFound/i },
  advice: { unknownModel: () => 'Give the name of a deployment, not of the model behind it.' },
};
