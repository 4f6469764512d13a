import { plural } from '../../base/text';
import { lintFile } from '../../lint/engine';
import { countFindings, LINT_FORMATS } from '../../report/lint';
import { loadToolFiles } from '../../toolset/load';
import { EXIT, paint, print, tell } from '../output';

export interface LintOptions {
  format: keyof typeof LINT_FORMATS;
  maxWarnings?: number;
}

export function lint(paths: string[], { format, maxWarnings = Infinity }: LintOptions): number {
  const { files, skipped } = loadToolFiles(paths);
  for (const reason of skipped) tell(`Skipped: ${reason}`);
  const linted = files.map((file) => ({ path: file.source.path, tools: file.tools.length, findings: lintFile(file) }));
  print(LINT_FORMATS[format](linted, paint));
  const warnings = countFindings(linted, 'warning');
  if (warnings > maxWarnings) tell(`${plural(warnings, 'warning')}, and --max-warnings allows ${maxWarnings}.`);
  return countFindings(linted, 'error') > 0 || warnings > maxWarnings ? EXIT.failed : EXIT.ok;
}
