import { basename } from 'node:path';
import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { configSchema } from '../config/config';
import { CONFIG_FILE, isIgnored } from '../config/project';
import { distinctMarks, lintToolset, type Finding } from '../lint/engine';
import { docsOf } from '../lint/rules';
import { configProblems, settingsFor, type LintSettings } from '../lint/settings';
import type { SourceFile } from '../syntax/source';
import type { SyntaxProblem } from '../syntax/tree';
import { parseTyped } from '../syntax/typed';
import { toolsIn } from '../toolset/load';
import type { ToolFile } from '../toolset/toolset';
import { caseProblems } from './case-problems';
import { groupAround, importersOf, pairOfCases } from './pairing';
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

const lastLinted = new WeakMap<ToolFile, { files: readonly ToolFile[]; settings: LintSettings; findings: Finding[] }>();

/** Computed once for each version of the files and of their settings. */
export function findingsOfGroup(workspace: Workspace, files: ToolFile[]): Finding[] {
  const [first] = files;
  if (!first) return [];
  const settings = settingsFor(workspace.projectOf(first.source.path), first.source.path);
  const known = lastLinted.get(first);
  if (
    known?.settings === settings &&
    known.files.length === files.length &&
    files.every((file, index) => file === known.files[index])
  )
    return known.findings;
  const findings = lintToolset({ files, tools: toolsIn(files) }, settings);
  lastLinted.set(first, { files, settings, findings });
  return findings;
}

/** The findings in a document: those of its own toolset, and of those whose code imports it. */
export function findingsOf(workspace: Workspace, uri: string): Finding[] {
  const path = pathOf(uri);
  const file = workspace.toolFile(uri);
  const importers = importersOf(workspace, file);
  const owners = file.tools.length + file.problems.length > 0 ? [file, ...importers] : importers;
  if (owners.length === 0 || isIgnored(workspace.projectOf(path), path)) return [];
  const groups: ToolFile[][] = [];
  for (const owner of owners)
    if (!groups.some((files) => files.includes(owner))) groups.push(groupAround(workspace, owner).files);
  return distinctMarks(
    groups.flatMap((files) => findingsOfGroup(workspace, files)).filter(({ source }) => source.path === path),
  );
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
