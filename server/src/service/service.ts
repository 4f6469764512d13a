import { caseList } from './case-list';
import { codeActionsOf } from './code-actions';
import { completionsAt } from './completion/complete';
import { diagnosticsOf } from './diagnostics';
import { definitionAt, locateTool } from './editing/definition';
import { hoverAt } from './editing/hover';
import { outlineOf } from './editing/outline';
import { prepareRename, rename } from './editing/rename';
import { referenceAt, type Reference } from './editing/reference';
import { historyOf } from './evidence/history';
import { measurementsOf } from './evidence/measurements';
import type { Host } from './host';
import { lensesOf } from './lenses';
import { sourcesOf } from './selection';
import { listingAt, listServer } from './servers';
import { toolsetItems } from './toolset-items';
import { Workspace } from './workspace';
import type { Position } from 'vscode-languageserver-types';

type Feature<A extends unknown[], R> = (workspace: Workspace, ...args: A) => R | Promise<R>;

export type LanguageService = ReturnType<typeof createLanguageService>;

/** All that an editor can ask about tools. It is told of open documents through `workspace`, and asks `host` for the rest. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- it would repeat each feature's signature
export function createLanguageService(host: Host) {
  const workspace = new Workspace(host);
  const bound =
    <A extends unknown[], R>(feature: Feature<A, R>) =>
    async (...args: A): Promise<R> =>
      feature(workspace, ...args);
  const onDemand =
    <A extends unknown[], R>(load: () => Promise<Feature<A, R>>) =>
    async (...args: A): Promise<R> =>
      (await load())(workspace, ...args);
  const inDocument =
    <A extends unknown[], R>(feature: Feature<[string, ...A], R[]>) =>
    async (uri: string, ...args: A): Promise<R[]> =>
      workspace.documentAt(uri) ? feature(workspace, uri, ...args) : [];
  const atName =
    <A extends unknown[], R>(feature: Feature<[Reference, ...A], R>) =>
    async (uri: string, position: Position, ...args: A): Promise<R | null> => {
      const offset = workspace.documentAt(uri)?.offsetAt(position);
      const reference = offset === undefined ? undefined : await referenceAt(workspace, uri, offset);
      return reference ? feature(workspace, reference, ...args) : null;
    };

  return {
    workspace,
    measurements: measurementsOf(workspace),

    diagnostics: inDocument(diagnosticsOf),
    codeActions: inDocument(codeActionsOf),
    lenses: inDocument(lensesOf),
    outline: inDocument(outlineOf),
    completions: inDocument(completionsAt),
    hover: atName(hoverAt),
    definition: atName((_, reference) => definitionAt(reference)),
    prepareRename: atName((_, reference) => prepareRename(reference)),
    rename: atName(rename),
    convert: onDemand(async () => (await import('./convert')).convertDocument),

    toolsets: bound(toolsetItems),
    sources: bound(sourcesOf),
    locate: bound(locateTool),
    listServer: bound(listServer),
    serverText: (uri: string) => listingAt(workspace, uri)?.source.text ?? null,

    cases: bound(caseList),
    editCase: onDemand(async () => (await import('./edit-case')).editCase),
    heldEdits: onDemand(async () => (await import('./edit-case')).heldEdits),
    history: bound(historyOf),
    runSource: onDemand(async () => (await import('./evidence/run-source')).sourceOfRun),
  };
}
