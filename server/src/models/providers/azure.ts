import type { Provider } from './provider';

export const azure: Provider = {
  name: 'azure',
  label: 'Azure OpenAI',
  keyVariable: 'AZURE_OPENAI_API_KEY',
  urlVariable: 'AZURE_OPENAI_ENDPOINT',
  exampleAddress: 'https://my-resource.openai.azure.com',
  apiPath: '/openai/v1',
  api: 'responses',
  errors: { filtered: /content management policy/i, unknownModel: /DeploymentNotFound/i },
  advice: { unknownModel: () => 'Give the name of a deployment, not of the model behind it.' },
};
