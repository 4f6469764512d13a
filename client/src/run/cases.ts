import { isDeepStrictEqual } from 'node:util';
import { CancellationTokenSource, window, type LogOutputChannel } from 'vscode';
import type { Answer, CaseEdit, LiveMode, Selection, Tried } from '../../../server/src/protocol';
import { plain } from '../notify';
import type { Panel } from '../panel';
import { selectionOf } from '../selection';
import type { Server } from '../server';
import { untilTrusted } from '../trust';
import { applyEdit, saveAll } from './edits';
import { revealCase } from './places';
import type { Preflight } from './preflight';
import { NO_TOOLSET, Refused, serverFailure, valueOrRefuse } from './refusal';
import type { ShownRun } from './shown-run';

const LOG_WORDS = { add: 'Added', accept: 'Accepted', also: 'Accepted a route for', delete: 'Deleted' };

/** Tries a request, and writes what the user decides in the panel into the case file. */
export class Cases {
  private asking?: CancellationTokenSource;
  /** The toolset of the latest try, which gets the case if it is saved. */
  tried?: Selection;
  /** Each edit is worked out on the text that the one before it left. */
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly server: Server,
    private readonly preflight: Preflight,
    private readonly panel: Panel,
    private readonly shown: ShownRun,
    private readonly log: LogOutputChannel,
  ) {}

  async try(user: string, live?: LiveMode): Promise<void> {
    const wanted =
      this.panel.state.run && !this.shown.suite ? this.shown.source : (selectionOf(undefined) ?? this.shown.selection);
    if (!wanted) throw new Refused(NO_TOOLSET);
    this.cancel();
    const { token } = (this.asking = new CancellationTokenSource());
    const isReplaced = (): boolean => token.isCancellationRequested;
    const cleared = await this.preflight.clear({ ...wanted, live }, isReplaced);
    if (!cleared) return;

    const { selection, asking } = cleared;
    const { model, consent } = asking;
    const asked = { user, live: consent?.mode };
    this.panel.set({ trying: { type: 'asking', ...asked } });
    this.log.info(`Trying a request on ${model.model}, with the tools of ${selection.uri}.`);
    const answer = await this.server
      .request('toolgauge/try', { selection, user, model, consent }, token)
      .catch((error: unknown): Answer<Tried> => ({ refusal: serverFailure(error) }));
    if (isReplaced()) return;
    this.tried = { ...selection, live: undefined };
    if ('refusal' in answer) this.log.error(answer.refusal.message);
    this.panel.set({
      trying:
        'value' in answer
          ? { type: 'answered', ...asked, tried: answer.value }
          : { type: 'refused', ...asked, ...answer },
    });
  }

  cancel(): void {
    this.asking?.cancel();
    if (this.panel.state.trying?.type === 'asking') this.panel.set({ trying: null });
  }

  async edit(edit: CaseEdit): Promise<void> {
    const selection = (edit.type === 'add' && !edit.messages ? this.tried : undefined) ?? this.shown.source;
    if (!(await untilTrusted('changes a case file'))) return;
    const written = this.writing.then(() => this.write(selection, edit));
    this.writing = written.catch(() => undefined);
    return written;
  }

  private async write(selection: Selection, edit: CaseEdit): Promise<void> {
    // The second half of a double click.
    if (this.panel.state.caseEdits.some((done) => isDeepStrictEqual(done, edit))) return;
    const written = await applyEdit(
      valueOrRefuse(await this.server.request('toolgauge/editCase', { selection, edit })),
    );
    try {
      await saveAll(written);
    } finally {
      this.shown.noteCaseEdit(selection, edit);
    }
    const added =
      edit.type === 'add'
        ? valueOrRefuse(await this.server.request('toolgauge/cases', selection)).cases.at(-1)
        : undefined;
    const id = edit.type === 'add' ? added?.id : edit.case;
    const isOpen = Boolean(added?.disputed);
    this.log.info(`${LOG_WORDS[edit.type]} the case ${id ?? ''}.`);
    // In view, the change can be checked and undone. What is left to complete is at the end of a case.
    await revealCase(this.server, selection, edit.type === 'delete' ? undefined : id, isOpen, isOpen ? 'end' : 'start');
    if (!isOpen) return;
    const rest = 'Complete its expect, then delete its disputed line. Until then it is counted apart.';
    void window.showInformationMessage(plain(`The right call for ${id ?? ''} is not known. ${rest}`));
  }
}
