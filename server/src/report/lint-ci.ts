import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import { displayPath, isInside, portablePath } from '../base/files';
import { COMPUTED_NAME_RULE, distinctMarks, SYNTAX_RULE, type Finding } from '../lint/engine';
import type { Severity } from '../lint/rule';
import { RULES } from '../lint/rules';
import type { Range } from '../base/syntax/source';
import type { LintedFile } from './linted-file';
import { printable } from './terminal';

const SARIF_LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };
const GITHUB_COMMANDS: Record<Severity, string> = { ...SARIF_LEVELS, info: 'notice', hint: 'notice' };

/** Hints are for the editor. */
function shownFindings(files: readonly LintedFile[]): (Finding & { path: string })[] {
  return files.flatMap(({ path, findings }) =>
    distinctMarks(findings)
      .filter(({ severity }) => severity !== 'hint')
      .map((finding) => ({ ...finding, path })),
  );
}

/** CI services look for a file from the root of the repository, wherever the command ran. */
function repositoryPath(path: string): string {
  for (let root = process.cwd(); dirname(root) !== root; root = dirname(root))
    if (existsSync(join(root, '.git'))) return isInside(root, path) ? portablePath(root, path) : path;
  return displayPath(path);
}

function physicalLocation(path: string, { start, end }: Range): object {
  const shown = repositoryPath(path);
  return {
    artifactLocation: {
      uri: isAbsolute(shown) ? pathToFileURL(shown).href : shown.split('/').map(encodeURIComponent).join('/'),
    },
    region: {
      startLine: start.line + 1,
      startColumn: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
    },
  };
}

/** SARIF reads `[text](target)` in a message as a link. */
const sarifMessage = (text: string): object => ({ text: text.replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') });

export function lintSarif(files: readonly LintedFile[]): string {
  const rules = [
    { id: SYNTAX_RULE, severity: 'error' as const, summary: 'The file does not parse.' },
    { id: COMPUTED_NAME_RULE, severity: 'info' as const, summary: 'A tool is left out, since its name is computed.' },
    ...RULES,
  ];
  const driver = {
    name: 'Toolgauge',
    semanticVersion: version,
    rules: rules.map(({ id, severity, summary }) => ({
      id,
      shortDescription: { text: summary },
      fullDescription: { text: summary },
      help: { text: summary },
      defaultConfiguration: { level: SARIF_LEVELS[severity] },
    })),
  };
  const results = shownFindings(files).map(({ path, rule, severity, message, range, related }) => ({
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: SARIF_LEVELS[severity],
    message: sarifMessage(message),
    locations: [{ physicalLocation: physicalLocation(path, range) }],
    relatedLocations: related?.map((each, id) => ({
      id,
      physicalLocation: physicalLocation(each.path, each.range),
      message: sarifMessage(each.message),
    })),
  }));
  const run = { tool: { driver }, columnKind: 'utf16CodeUnits', results };
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] },
    null,
    2,
  );
}

/** Workflow commands, which GitHub Actions shows as annotations. */
export function lintGithub(files: readonly LintedFile[]): string {
  return shownFindings(files)
    .map(({ path, rule, severity, message, range: { start, end } }) => {
      const properties = {
        file: repositoryPath(path),
        line: start.line + 1,
        endLine: end.line + 1,
        // GitHub takes columns only within one line.
        ...(start.line === end.line && { col: start.character + 1, endColumn: end.character + 1 }),
        title: `toolgauge ${rule}`,
      };
      const written = Object.entries(properties).map(
        ([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
      );
      return `::${GITHUB_COMMANDS[severity]} ${written.join(',')}::${printable(message).replaceAll('%', '%25')}`;
    })
    .join('\n');
}
