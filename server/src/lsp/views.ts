import type { Connection } from 'vscode-languageserver';
import { COMPANION_KINDS } from '../config/companions';
import type { LanguageService } from '../service/service';
import { answer, onRequest } from './requests';

/** Our own requests that run nothing against a model: those behind the views, and the edits of cases. */
export function serveViews(connection: Connection, service: LanguageService, update: () => void): void {
  onRequest(connection, 'toolgauge/toolsets', ({ afresh }) => {
    if (afresh) service.workspace.files.forgetDisk();
    return service.toolsets();
  });
  onRequest(connection, 'toolgauge/sources', (selection) => answer(() => service.sources(selection)));
  onRequest(connection, 'toolgauge/locate', service.locate);
  onRequest(connection, 'toolgauge/convert', (params) => answer(() => service.convert(params)));
  onRequest(connection, 'toolgauge/serverText', ({ uri }) => service.serverText(uri));
  onRequest(connection, 'toolgauge/listServer', (params, signal) =>
    answer(async () => {
      const listed = await service.listServer(params, signal);
      // The listed tools may be shown in source that is open.
      update();
      return listed;
    }),
  );

  for (const kind of COMPANION_KINDS)
    onRequest(connection, `toolgauge/${kind}`, (selection) => answer(() => service.cases(selection, kind)));
  onRequest(connection, 'toolgauge/editCase', ({ selection, edit }) => answer(() => service.editCase(selection, edit)));
  onRequest(connection, 'toolgauge/heldEdits', ({ edits }) => answer(() => service.heldEdits(edits)));
  onRequest(connection, 'toolgauge/history', ({ selection }) => service.history(selection));
  onRequest(connection, 'toolgauge/runSource', ({ file }) => service.runSource(file));
}
