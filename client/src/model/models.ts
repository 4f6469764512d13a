import { ConfigurationTarget, workspace, type SecretStorage, type WorkspaceConfiguration } from 'vscode';
import type { ModelChoice } from '../../../server/src/models/model';
import type { Asking } from '../../../server/src/protocol';
import { ProviderConnection, providerOf, type EndpointSetting } from './endpoint';

const settings = (): WorkspaceConfiguration => workspace.getConfiguration('toolgauge');

/** The user's model and endpoints. The settings have machine scope, so VS Code ignores a workspace's values. */
export class ModelSettings {
  constructor(private readonly secrets: SecretStorage) {}

  get current(): string | undefined {
    return settings().get<string>('model')?.trim() || undefined;
  }

  /** Never the `draftModel` of toolgauge.json: a project must not choose who is paid. */
  get drafter(): string | undefined {
    return settings().get<string>('draftModel')?.trim() || undefined;
  }

  get endpoints(): Map<string, EndpointSetting | undefined> {
    return new Map(Object.entries(settings().get<Record<string, EndpointSetting>>('endpoints') ?? {}));
  }

  async setCurrent(model: string): Promise<void> {
    await settings().update('model', model, ConfigurationTarget.Global);
  }

  async changeEndpoint(provider: string, change: EndpointSetting): Promise<void> {
    const endpoints = Object.fromEntries(this.endpoints.set(provider, { ...this.endpoints.get(provider), ...change }));
    await settings().update('endpoints', endpoints, ConfigurationTarget.Global);
  }

  connection(provider: string, endpoint = this.endpoints.get(provider)): ProviderConnection {
    const allowed = workspace.isTrusted ? endpoint : { ...endpoint, tokenCommand: undefined };
    return new ProviderConnection(provider, allowed, this.secrets, process.env);
  }

  /** The way to `model`, and to the one that drafts for it. */
  async asking(model: string): Promise<Asking> {
    const { drafter } = this;
    return {
      model: await this.choose(model),
      draftModel: drafter === undefined ? undefined : await this.choose(drafter),
    };
  }

  private choose(model: string): Promise<ModelChoice> {
    return this.connection(providerOf(model)).choose(model);
  }
}
