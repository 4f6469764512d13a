import { basename } from 'node:path';
import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { memoize } from '../base/collections';
import { configSchema } from '../config/config';
import { CONFIG_FILE, isIgnored } from '../config/project';
import { lintFile, type Finding } from '../lint/engine';
import { docsOf } from '../lint/rules';
import { configProblems, settingsFor, type LintSettings } from '../lint/settings';
import type { SourceFile } from '../syntax/source';
import type { SyntaxProblem } from '../syntax/tree';
import { parseTyped } from '../syntax/typed';
import type { ToolFile } from '../toolset/toolset';
import { caseProblems } from './case-problems';
import { pairOfCases } from './pairing';
import { pathOf, uriOf, type Workspace } from './workspace';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** The docs ship beside dist, so that a rule's page is that of the installed version and needs no network. */
const PACKAGE_ROOT = import.meta.url.slice(0, import.meta.url.lastIndexOf('/dist/') + 1);

export function diagnosticOf({ rule, severity, message, range, related }: Finding): Diagnostic {
  return {
    source: 'toolgauge',
    code: rule,
    codeDescription: { href: PACKAGE_ROOT + docsOf(rule) },
    severity: SEVERITIES[severity],
    message,
    range,
    relatedInformation: related?.map((each) => ({
      location: { uri: uriOf(each.path), range: each.range },
      message: each.message,
    })),
  };
}

const linter = memoize((file: ToolFile) => memoize((settings: LintSettings) => lintFile(file, settings)));

/** The findings of a document, computed once for each version of it and of its settings. */
export function findingsOf(workspace: Workspace, uri: string): Finding[] {
  const file = workspace.toolFile(uri);
  if (file.tools.length + file.problems.length === 0) return [];
  const project = workspace.projectOf(file.source.path);
  return isIgnored(project, file.source.path) ? [] : linter(file)(settingsFor(project, file.source.path));
}

export function diagnosticsOf(workspace: Workspace, uri: string): Diagnostic[] {
  const path = pathOf(uri);
  const isConfig = basename(path) === CONFIG_FILE;
  const cases = pairOfCases(workspace, path);
  if (!isConfig && !cases) return findingsOf(workspace, uri).map(diagnosticOf);
  const source = workspace.read(path);
  return errorsIn(
    source,
    cases ? caseProblems(source, cases.toolset) : configProblems(parseTyped(source, configSchema)),
  );
}

function errorsIn(source: SourceFile, problems: readonly SyntaxProblem[]): Diagnostic[] {
  return problems.map((problem) => ({
    source: 'toolgauge',
    severity: DiagnosticSeverity.Error,
    message: problem.message,
    range: source.rangeOf(problem),
  }));
}
