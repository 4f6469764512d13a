import { languages, Range, Uri, window, type TextDocument } from 'vscode';
import type { Location } from 'vscode-languageserver';
import { isSource, OTHER_EXTENSIONS, SourceFile } from '../../server/src/base/syntax/source';
import { COMPANION_KINDS, looksLike, SERVER_SCHEME } from '../../server/src/protocol';
import { firstDefinition } from '../../server/src/tools/placing/signs';
import { mayHoldTools } from '../../server/src/tools/readers/candidate';

const DATA_LANGUAGES = ['json', 'jsonc', 'yaml'];
const CODE_LANGUAGES = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact', 'python'];

export const DOCUMENTS = [
  ...[...DATA_LANGUAGES, ...CODE_LANGUAGES].flatMap((language) =>
    ['file', 'untitled'].map((scheme) => ({ language, scheme })),
  ),
  { language: 'json', scheme: SERVER_SCHEME },
  // By their names, since an editor need not know these languages.
  { pattern: `**/*.{${OTHER_EXTENSIONS.join()}}`, scheme: 'file' },
];

function mayDefineTools(document: TextDocument): boolean {
  const source = new SourceFile(document.uri.path, document.getText());
  if (source.language !== 'other' && mayHoldTools(source.text, document.languageId)) return true;
  return isSource(source.language) && firstDefinition(source) !== undefined;
}

const OWN_FILE = /(?:\/toolgauge\.json|\.(?:cases|scenarios)\.yaml)$/;

export function needsServer(document: TextDocument): boolean {
  if (languages.match(DOCUMENTS, document) === 0) return false;
  const { uri, languageId } = document;
  const text = document.getText();
  if (OWN_FILE.test(uri.path) || mayDefineTools(document)) return true;
  // A config may give a case file or a scenario file any name.
  return DATA_LANGUAGES.includes(languageId) && COMPANION_KINDS.some((kind) => looksLike(kind, text));
}

/** The toolset that a command without an argument means. */
export function toolsetInView(): TextDocument | undefined {
  return [window.activeTextEditor, ...window.visibleTextEditors]
    .flatMap((editor) => editor?.document ?? [])
    .find(
      (each) =>
        languages.match(DOCUMENTS, each) > 0 &&
        !OWN_FILE.test(each.uri.path) &&
        (each.uri.scheme === SERVER_SCHEME || mayDefineTools(each)),
    );
}

export function rangeOf({ range: { start, end } }: Location): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

export function isServerDocument(uri: string): boolean {
  return Uri.parse(uri).scheme === SERVER_SCHEME;
}
