import { setFlagsFromString } from 'node:v8';
import { groupBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { displayPath, replaceText } from '../../base/files';
import { plural } from '../../base/text';
import type { Target } from '../../config/names';
import { isIgnored } from '../../config/project';
import { configProblems } from '../../lint/config-problems';
import { lintToolset } from '../../lint/engine';
import { fixAll } from '../../lint/fix-all';
import type { LintSettings } from '../../lint/rule';
import { settingsFor } from '../../lint/settings';
import { countFindings, LINT_FORMATS } from '../../report/lint';
import type { LintedFile } from '../../report/linted-file';
import { isCode, readFromDisk } from '../../base/syntax/source';
import { groupFiles, togetherOf } from '../../tools/search/group';
import type { Together } from '../../tools/together/offers';
import { toolsIn, type ToolFile, type Toolset } from '../../tools/toolset';
import { EXIT, paint, print, tell } from '../output';
import { projectOf } from '../project';
import { checkHaveFiles, checkWithoutServer, readSources, toolsetFrom, type SourceOptions } from '../source';

interface LintOptions extends SourceOptions {
  format: keyof typeof LINT_FORMATS;
  target?: Target[];
  fix?: boolean;
  maxWarnings?: number;
}

type Group = Pick<Toolset, 'files' | 'tools'> & { together?: Together };

function settingsOf({ source: { path } }: ToolFile, { target }: LintOptions): LintSettings {
  const project = projectOf(path);
  const [problem] = project.file ? configProblems(project.file) : [];
  if (problem && project.file) throw project.file.source.errorAt(problem, problem.message);
  return settingsFor(project, path, target);
}

/** A saved list is a copy of the source in which its tools were found, so a fix to it would mend nothing. */
function fixFiles(files: readonly ToolFile[], placed: readonly ToolFile[], options: LintOptions): ToolFile[] {
  let total = 0;
  const copies = new Set(
    placed.filter(({ tools }) => tools.some(({ found }) => found)).map(({ source }) => source.path),
  );
  for (const path of copies)
    tell(
      `Did not fix ${displayPath(path)}: its tools are defined in source that is only searched. Make the edits there by hand.`,
    );
  const importers = ({ source }: ToolFile): ToolFile[] =>
    files.filter(({ tools }) =>
      tools.some(({ code }) =>
        [...(code?.origins.values() ?? [])].some(({ value }) => value.source.path === source.path),
      ),
    );
  const fixed = files.map((found) => {
    const { path } = found.source;
    if (isIgnored(projectOf(path), path) || copies.has(path)) return found;
    const others = isCode(found.source.language) ? importers(found) : [];
    const { file, count, withheld } = fixAll(found, settingsOf(found, options), readFromDisk, others);
    for (const { finding, reason } of withheld)
      tell(
        finding.source.errorIn(finding.range, `Did not fix ${finding.rule}. ${reason} Make the edit by hand.`).message,
      );
    if (count > 0) replaceText(path, file.source.text);
    total += count;
    return file;
  });
  tell(`Fixed ${plural(total, 'finding')}.`);
  return fixed;
}

async function groupsOf(paths: string[], options: LintOptions): Promise<{ groups: Group[]; note?: string }> {
  if (options.mcp !== undefined) {
    if (options.fix)
      throw new InputError(
        "--fix changes files, and these tools come from a server. Name the server's source files instead.",
      );
    return { groups: [(await toolsetFrom(paths, options)).toolset] };
  }
  checkHaveFiles(paths);
  checkWithoutServer(paths, options);
  const { files: read, placed, unread, wiringAround } = await readSources(paths);
  const found = placed(options.fix ? fixFiles(read, placed(read), options) : read);
  const groups = groupFiles(found, projectOf, wiringAround).map((group) => ({
    files: group.files,
    tools: toolsIn(group.files),
    together: togetherOf(group),
  }));
  return { groups, note: unread(found) };
}

/** A finding is listed under the file that it is in, which may be one that a tool's code imports. */
function lintGroups(groups: readonly Group[], options: LintOptions): LintedFile[] {
  const findings = groups.flatMap((group) =>
    group.files[0] ? lintToolset(group, settingsOf(group.files[0], options), group.together) : [],
  );
  const findingsAt = groupBy(findings, ({ source }) => source.path);
  const toolsAt = groupBy(
    groups.flatMap(({ tools }) => tools),
    ({ list, found }) => (found?.whole ?? list).source.path,
  );
  const paths = new Set([
    ...groups.flatMap(({ files }) => files.map(({ source }) => source.path)),
    ...toolsAt.keys(),
    ...findingsAt.keys(),
  ]);
  return [...paths].map((path) => ({
    path,
    tools: toolsAt.get(path)?.length ?? 0,
    partial: toolsAt.get(path)?.filter(({ spec }) => spec.unknown).length,
    findings: isIgnored(projectOf(path), path) ? [] : (findingsAt.get(path) ?? []),
  }));
}

export async function lint(paths: string[], options: LintOptions): Promise<number> {
  const { format, maxWarnings = Infinity } = options;
  // The rules are many and the process is short, so inlining costs the compiler more time than it saves.
  setFlagsFromString('--no-turbo-inlining');
  const { groups, note } = await groupsOf(paths, options);
  const linted = lintGroups(groups, options);
  print(LINT_FORMATS[format](linted, paint), format === 'github' ? 'commands' : 'text');
  if (note !== undefined) (format === 'text' ? print : tell)(note);
  const warnings = countFindings(linted, 'warning');
  if (warnings > maxWarnings) tell(`${plural(warnings, 'warning')}, and --max-warnings allows ${maxWarnings}.`);
  return countFindings(linted, 'error') > 0 || warnings > maxWarnings ? EXIT.failed : EXIT.ok;
}
