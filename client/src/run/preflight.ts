import { window } from 'vscode';
import { isSuite, type Asking, type Runnable, type Selection } from '../../../server/src/protocol';
import { usePromptMode } from '../model/api-picker';
import { isServerDocument } from '../documents';
import type { ModelSettings } from '../model/models';
import { editCredentials, selectModel } from '../model/picker';
import type { RefusalAction } from '../../../media/src/messages';
import type { Server } from '../server';
import { untilTrusted } from '../trust';
import type { Definitions } from './definitions';
import type { LiveConsents } from './live';
import { NO_SERVER } from './live-words';

const MENDERS: Record<RefusalAction, (models: ModelSettings, server: Server) => Promise<unknown>> = {
  setKey: editCredentials,
  selectModel,
  usePromptMode,
};

interface Cleared<T extends Runnable> {
  selection: T | Selection;
  asking: Asking;
}

/** What comes before any request to a model: trust, a model, the definitions to offer it, and consent to live calls. */
export class Preflight {
  constructor(
    private readonly server: Server,
    private readonly models: ModelSettings,
    private readonly definitions: Definitions,
    private readonly consents: LiveConsents,
  ) {}

  /** Undefined if the user backs out, or once `isReplaced`. */
  async clear<T extends Runnable>(wanted: T, isReplaced = (): boolean => false): Promise<Cleared<T> | undefined> {
    if (!(await untilTrusted('calls a model')) || isReplaced()) return undefined;
    const model = this.models.current ?? (await selectModel(this.models, this.server));
    const selection = model && (isSuite(wanted) ? wanted : await this.definitions.settle(wanted));
    if (!model || !selection) return undefined;
    const asking = await this.models.asking(model);
    const cleared = isReplaced() ? undefined : await this.withConsent(selection, asking);
    return isReplaced() ? undefined : cleared;
  }

  /** The model, keys and endpoints as they are set now. Undefined without a model. */
  async asking(): Promise<Asking | undefined> {
    const model = this.models.current;
    return model === undefined ? undefined : this.models.asking(model);
  }

  /** For an estimate, which needs neither trust nor a model. */
  async asItStands(wanted: Selection): Promise<{ selection: Selection; asking: Partial<Asking> } | undefined> {
    const selection = await this.definitions.settle(wanted);
    return selection && { selection, asking: (await this.asking()) ?? {} };
  }

  /** False if the user backs out. */
  async mend(remedy: RefusalAction): Promise<boolean> {
    return Boolean(await MENDERS[remedy](this.models, this.server));
  }

  private async withConsent<T extends Runnable>(given: T | Selection, asking: Asking): Promise<Cleared<T> | undefined> {
    const selection: Runnable = given;
    if (isSuite(selection) || !selection.live) return { selection: given, asking };
    if (selection.server === undefined && !isServerDocument(selection.uri)) {
      const goesOn = await window.showWarningMessage(NO_SERVER, 'Go On Without a Server');
      return goesOn && { selection: { ...selection, live: undefined }, asking };
    }
    const consent = await this.consents.obtain(selection, selection.live, asking);
    return consent && { selection, asking: { ...asking, consent } };
  }
}
