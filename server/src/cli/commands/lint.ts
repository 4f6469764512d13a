import { replaceText } from '../../base/files';
import { plural } from '../../base/text';
import type { Target } from '../../config/names';
import { isIgnored } from '../../config/project';
import { lintFile } from '../../lint/engine';
import { fixAll } from '../../lint/fix-all';
import { configProblems, settingsFor } from '../../lint/settings';
import { countFindings, LINT_FORMATS, type LintedFile } from '../../report/lint';
import type { ToolFile } from '../../toolset/toolset';
import { EXIT, paint, print, tell } from '../output';
import { filesOf, projectOf } from '../source';

export interface LintOptions {
  format: keyof typeof LINT_FORMATS;
  target?: Target[];
  fix?: boolean;
  maxWarnings?: number;
}

function lintOne(found: ToolFile, { target, fix }: LintOptions): LintedFile & { fixed: number } {
  const { path } = found.source;
  const project = projectOf(path);
  const [problem] = project.file ? configProblems(project.file) : [];
  if (problem && project.file) throw project.file.source.errorAt(problem, problem.message);
  if (isIgnored(project, path)) return { path, tools: found.tools.length, findings: [], fixed: 0 };

  const settings = settingsFor(project, path, target);
  const { file, count } = fix ? fixAll(found, settings) : { file: found, count: 0 };
  if (count > 0) replaceText(path, file.source.text);
  return { path, tools: file.tools.length, findings: lintFile(file, settings), fixed: count };
}

export function lint(paths: string[], options: LintOptions): number {
  const { format, fix, maxWarnings = Infinity } = options;
  const linted = filesOf(paths).map((file) => lintOne(file, options));
  if (fix)
    tell(
      `Fixed ${plural(
        linted.reduce((sum, { fixed }) => sum + fixed, 0),
        'finding',
      )}.`,
    );
  print(LINT_FORMATS[format](linted, paint));
  const warnings = countFindings(linted, 'warning');
  if (warnings > maxWarnings) tell(`${plural(warnings, 'warning')}, and --max-warnings allows ${maxWarnings}.`);
  return countFindings(linted, 'error') > 0 || warnings > maxWarnings ? EXIT.failed : EXIT.ok;
}
