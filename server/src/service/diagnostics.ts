import { basename } from 'node:path';
import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver-types';
import { flatMapAsync } from '../base/collections';
import { configSchema } from '../config/config';
import { CONFIG_FILE, isIgnored } from '../config/project';
import { configProblems } from '../lint/config-problems';
import { distinctMarks, lintToolset, type Finding } from '../lint/engine';
import type { LintSettings } from '../lint/rule';
import { docsOf } from '../lint/rules';
import { settingsFor } from '../lint/settings';
import { parseTyped } from '../base/syntax/typed';
import { togetherOf, type FileGroup } from '../tools/search/group';
import type { Together } from '../tools/together/offers';
import { toolsIn, isToolFile, type ToolFile } from '../tools/toolset';
import { ambiguityMarks, diagnosticOfAmbiguity, type AmbiguityMark } from './ambiguities';
import { caseProblems } from './case-problems';
import { withEvidence } from './evidence/confirmed-findings';
import { marksOf, shownMarks, type Mark } from './evidence/marks';
import { measuredTools, type MeasuredTools } from './evidence/measured-tools';
import { diagnosticOfMark } from './evidence/show';
import { companionAt, groupAround, importersOf } from './pairing';
import { groupAsPlaced, listsAround } from './placing';
import { UNREAD_ADVICE, unreadAt } from './unread';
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

const lastLinted = new WeakMap<
  ToolFile,
  { files: readonly ToolFile[]; settings: LintSettings; together: Together; findings: Finding[] }
>();

/** Computed once for each version of the files and of their settings. */
export function findingsOfGroup(workspace: Workspace, group: FileGroup): Finding[] {
  const { files } = group;
  const [first] = files;
  if (!first) return [];
  const settings = settingsFor(workspace.projectOf(first.source.path), first.source.path);
  const together = togetherOf(group);
  const known = lastLinted.get(first);
  if (
    known?.settings === settings &&
    known.together === together &&
    known.files.length === files.length &&
    files.every((file, index) => file === known.files[index])
  )
    return known.findings;
  const findings = lintToolset({ files, tools: toolsIn(files) }, settings, together);
  lastLinted.set(first, { files, settings, together, findings });
  return findings;
}

/** The files whose tools have a part in a document: itself, and those whose code imports it. */
async function ownersOf(workspace: Workspace, uri: string): Promise<ToolFile[]> {
  const path = pathOf(uri);
  const file = await workspace.toolFile(uri);
  const importers = await importersOf(workspace, file);
  const owners = isToolFile(file) ? [file, ...importers] : importers;
  return owners.length === 0 || isIgnored(workspace.projectOf(path), path) ? [] : owners;
}

export async function ambiguitiesAt(workspace: Workspace, uri: string): Promise<AmbiguityMark[]> {
  return ambiguityMarks(workspace, await ownersOf(workspace, uri), pathOf(uri));
}

/** The toolsets of those files, and those whose listed tools are found in the document. */
async function groupsAt(workspace: Workspace, uri: string): Promise<FileGroup[]> {
  const groups: FileGroup[] = [];
  for (const owner of await ownersOf(workspace, uri))
    if (!groups.some(({ files }) => files.includes(owner))) groups.push(await groupAround(workspace, owner));
  const placed = await flatMapAsync(groups, (group) => groupAsPlaced(workspace, group));
  const lists = await listsAround(workspace, pathOf(uri));
  return [...placed, ...lists.filter((list) => !placed.some(({ files }) => files === list.files))];
}

export async function measuredAt(workspace: Workspace, uri: string): Promise<MeasuredTools[]> {
  return (await groupsAt(workspace, uri)).flatMap(({ files }) => measuredTools(workspace, files) ?? []);
}

/** What the rules and the runs have to say of a document. */
export async function remarksOn(workspace: Workspace, uri: string): Promise<{ findings: Finding[]; marks: Mark[] }> {
  const path = pathOf(uri);
  const groups = await groupsAt(workspace, uri);
  const marks = groups.flatMap(({ files }) => measuredTools(workspace, files) ?? []).flatMap(marksOf);
  const findings = distinctMarks(
    groups.flatMap((group) => findingsOfGroup(workspace, group)).filter(({ source }) => source.path === path),
  );
  return {
    findings: withEvidence(findings, marks),
    marks: shownMarks(marks).filter(({ place }) => place.source.path === path),
  };
}

export async function diagnosticsOf(workspace: Workspace, uri: string): Promise<Diagnostic[]> {
  const path = pathOf(uri);
  const isConfig = basename(path) === CONFIG_FILE;
  const companion = await companionAt(workspace, path);
  if (!isConfig && !companion) {
    const { findings, marks } = await remarksOn(workspace, uri);
    const ambiguities = await ambiguitiesAt(workspace, uri);
    const unread = await unreadAt(workspace, uri);
    return [
      ...findings.map(diagnosticOf),
      ...marks.map(diagnosticOfMark),
      ...ambiguities.map(diagnosticOfAmbiguity),
      ...(unread
        ? [
            {
              source: 'toolgauge',
              severity: SEVERITIES.hint,
              message: UNREAD_ADVICE,
              range: unread.source.rangeOf(unread),
            },
          ]
        : []),
    ];
  }
  const source = workspace.read(path);
  const problems = !companion
    ? configProblems(parseTyped(source, configSchema))
    : companion.kind === 'cases'
      ? caseProblems(source, companion.toolset, workspace.projectOf(path))
      : // These load JSONata, which a project without scenarios should not pay for.
        (await import('./scenario-problems')).scenarioProblems(workspace, source, companion.toolset);
  return problems.map((problem) => ({
    source: 'toolgauge',
    severity: SEVERITIES[problem.severity ?? 'error'],
    message: problem.message,
    range: source.rangeOf(problem),
  }));
}
