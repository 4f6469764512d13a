import { InputError } from '../base/errors';
import type { Editor } from './editor-model';
import { DEFAULT_MODEL } from './local/source';
import { EDITOR, type ModelHost, type Model, type ModelChoice } from './model';
import { inPromptMode } from './prompted/prompt-mode';
import { LOCAL, parseSpec, resolveEndpoint } from './endpoint';

export interface OpenOptions extends ModelHost {
  /** Absent outside the editor, where `vscode:` models cannot be reached. */
  editor?: Editor;
}

/** Checks the choice, and throws an `InputError` for a bad one. Nothing is sent or downloaded before `complete`. */
export async function openModel(choice: ModelChoice, options: OpenOptions): Promise<Model> {
  const always = choice.api === 'prompt' || parseSpec(choice.model).provider === LOCAL;
  return inPromptMode(await openBare(choice, options), always);
}

async function openBare(choice: ModelChoice, options: OpenOptions): Promise<Model> {
  const { provider, name } = parseSpec(choice.model);
  if (provider === LOCAL) {
    const { localModel } = await import('./local/local-model');
    return localModel(name || DEFAULT_MODEL, options);
  }
  if (!provider || !name) {
    throw new InputError(
      `"${choice.model}" does not name a model. Write provider:name, such as openai:gpt-4.1-mini or ollama:qwen3:8b, or "local" for the embedded model.`,
    );
  }
  if (provider === EDITOR) {
    if (!options.editor) {
      throw new InputError(
        `${choice.model} is one of VS Code's own models, which only the extension can reach. Run the benchmark there, or name another provider, such as openai:gpt-4.1-mini.`,
      );
    }
    const { editorModel } = await import('./editor-model');
    return editorModel(`${provider}:${name}`, name, options.editor, choice.timeoutSeconds);
  }
  const endpoint = resolveEndpoint(choice, options.env);
  const { httpModel } = await import('./http/http-model');
  return httpModel(choice.model, endpoint);
}

/** The names that may follow `provider:`. Rejects with a `ModelFault` when the provider cannot be asked. */
export async function listModels(choice: ModelChoice, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<string[]> {
  if (parseSpec(choice.model).provider === LOCAL) return [DEFAULT_MODEL];
  const endpoint = resolveEndpoint(choice, env);
  const { listHttpModels } = await import('./http/http-model');
  return listHttpModels(endpoint, signal);
}
