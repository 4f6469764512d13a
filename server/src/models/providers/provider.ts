import type { Adaptation } from '../adaptation';
import type { Authorize, Endpoint } from '../endpoint';
import type { Api, ModelRequest, Usage } from '../model';

export type ErrorKind = 'badKey' | 'spentQuota' | 'spendCap' | 'filtered' | 'unknownModel' | 'unparsableCall';

/** How a provider differs from a plain compatible server. The editor's client loads these, so they import no SDK. */
export interface Provider {
  /** What comes before the colon in `provider:name`. */
  name: string;
  label: string;
  /** Holds its bearer token, if it takes one. `isModelKey` must match it, or it would reach MCP servers. */
  keyVariable?: string;
  /** Holds a token that is sent as a bearer token on any wire, when there is no key. `isModelKey` must match it too. */
  tokenVariable?: string;
  /** Hold the secrets that `authorize` reads. */
  secretVariables?: string[];
  /** Names another address than `baseUrl`. */
  urlVariable?: string;
  /** The provider's own service. Absent when each user has an address of their own, and must give it. */
  baseUrl?: string;
  /** Takes the place of `baseUrl` for a service with an address in each region. */
  regional?: { variable: string; address(env: NodeJS.ProcessEnv): string | undefined };
  /** Shown where the user is asked for their own. */
  exampleAddress?: string;
  /** Where its compatible API lies below the bare address that its own clients are given. A native wire knows its own. */
  apiPath?: string;
  /** For an address that says more than where the API is. Undefined for any other. It may throw an `InputError`. */
  locate?: (
    url: URL,
    chosen: Api | undefined,
    env: NodeJS.ProcessEnv,
  ) => Pick<Endpoint, 'url' | 'api' | 'keyHeader' | 'onlyModel'> | undefined;
  /** Turns the value of its URL variable into an address, when it is not one already. */
  toAddress?: (value: string) => string;
  /** The API to use at the provider's own service, if not Chat Completions. A native one is used at any address. */
  api?: Api;
  /** What prompt mode goes by, where Chat Completions serves few of its models. */
  promptApi?: Api;
  /** Its way in when there is no API key, if the environment holds what that needs. */
  authorize?: (env: NodeJS.ProcessEnv, url: URL) => Authorize | undefined;
  concurrency?: number;
  /** For a provider that lists its models only in its own API. */
  listingHeaders?: (apiKey: string) => Record<string, string>;
  /** Made to every request, because the provider would fail obscurely or say nothing. */
  adaptations?: Adaptation[];
  /** A sentence for each thing in this request that it discards without a word. */
  drops?: (request: ModelRequest, api: Api) => string[];
  /** Throws a `ModelFault` if the reply to this body cannot be trusted. */
  checkUsage?: (body: string, usage: Usage) => void;
  /** Its own words for errors, and the changes that its models ask for. Gateways pass both on, so they count at any address. */
  errors?: Partial<Record<ErrorKind, RegExp>>;
  remedies?: Adaptation[];
  /** What to do when nothing answers, and when the model is not there. */
  advice?: { unreachable?: string; unknownModel: (name: string) => string };
}
