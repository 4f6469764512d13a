import { languages, window, type TextDocument } from 'vscode';
import { mayHoldTools } from '../../server/src/toolset/candidate';

export const DOCUMENTS = ['json', 'jsonc', 'yaml'].flatMap((language) =>
  ['file', 'untitled'].map((scheme) => ({ language, scheme })),
);

const OWN_FILE = /(?:\/toolgauge\.json|\.cases\.yaml)$/;
/** A config may give a case file any name. */
const CASE_KEYS = [/\bcases"?\s*:/, /\bexpect"?\s*:/, /\b(?:user|messages)"?\s*:/];

export function needsServer(document: TextDocument): boolean {
  if (languages.match(DOCUMENTS, document) === 0) return false;
  const text = document.getText();
  return OWN_FILE.test(document.uri.path) || mayHoldTools(text) || CASE_KEYS.every((key) => key.test(text));
}

/** The toolset that a command without an argument means. */
export function toolsetInView(): TextDocument | undefined {
  return [window.activeTextEditor, ...window.visibleTextEditors]
    .flatMap((editor) => editor?.document ?? [])
    .find(
      (each) => languages.match(DOCUMENTS, each) > 0 && !OWN_FILE.test(each.uri.path) && mayHoldTools(each.getText()),
    );
}
