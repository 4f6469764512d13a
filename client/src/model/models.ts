import { ConfigurationTarget, workspace, type SecretStorage, type WorkspaceConfiguration } from 'vscode';
import type { ModelChoice } from '../../../server/src/models/model';
import { Connection, providerOf, type Endpoint } from './endpoint';

const settings = (): WorkspaceConfiguration => workspace.getConfiguration('toolgauge');

/** The user's model and endpoints. Both settings have machine scope, so VS Code ignores a workspace's values. */
export class Models {
  constructor(private readonly secrets: SecretStorage) {}

  get current(): string | undefined {
    return settings().get<string>('model')?.trim() || undefined;
  }

  get endpoints(): Map<string, Endpoint | undefined> {
    return new Map(Object.entries(settings().get<Record<string, Endpoint>>('endpoints') ?? {}));
  }

  async setCurrent(model: string): Promise<void> {
    await settings().update('model', model, ConfigurationTarget.Global);
  }

  async addEndpoint(provider: string, endpoint: Endpoint): Promise<void> {
    const endpoints = Object.fromEntries(this.endpoints.set(provider, endpoint));
    await settings().update('endpoints', endpoints, ConfigurationTarget.Global);
  }

  connection(provider: string, endpoint = this.endpoints.get(provider)): Connection {
    return new Connection(provider, endpoint, this.secrets, process.env);
  }

  choose(model: string): Promise<ModelChoice> {
    return this.connection(providerOf(model)).choose(model);
  }
}
