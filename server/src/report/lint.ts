import { displayPath, isOnDisk } from '../base/files';
import { plural } from '../base/text';
import { COMPUTED_NAME_RULE, distinctMarks } from '../lint/engine';
import type { Severity } from '../lint/rule';
import { lintGithub, lintSarif } from './lint-ci';
import type { LintedFile } from './linted-file';
import { printable, type Paint, type Style } from './terminal';

const STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'cyan', hint: 'dim' };

export function countFindings(files: readonly LintedFile[], severity: Severity): number {
  return files.reduce(
    (sum, file) => sum + distinctMarks(file.findings).filter((finding) => finding.severity === severity).length,
    0,
  );
}

/** Hints are only counted: they are for the editor, where they take no room. */
function lintText(files: readonly LintedFile[], paint: Paint): string {
  const lines = files.flatMap(({ path, findings }) =>
    distinctMarks(findings)
      .filter(({ severity }) => severity !== 'hint')
      .map(({ range: { start }, severity, message, rule, tool, parameter, pointer }) =>
        [
          // What a server listed is in no file that could be opened at a line.
          printable(
            isOnDisk(path)
              ? `${displayPath(path)}:${start.line + 1}:${start.character + 1}`
              : [tool?.spec.name, parameter].filter(Boolean).join('.') || pointer,
          ),
          paint(STYLES[severity], severity),
          printable(message),
          paint('dim', rule),
        ].join('  '),
      ),
  );
  const tools = files.reduce((sum, file) => sum + file.tools, 0);
  const counts = (['error', 'warning', 'info', 'hint'] as const)
    .filter((severity) => countFindings(files, severity) > 0)
    .map((severity) => plural(countFindings(files, severity), severity));
  const leftOut = files.flatMap(({ findings }) => findings).filter(({ rule }) => rule === COMPUTED_NAME_RULE).length;
  const summary =
    tools === 0 && counts.length === 0
      ? 'No tool definitions were found. To check those of an MCP server in any language, add --mcp with its command or URL.'
      : `${plural(tools, 'tool')} in ${plural(files.filter((file) => file.tools > 0).length, 'file')}: ${counts.join(', ') || 'no findings'}.`;
  const partial = files.reduce((sum, file) => sum + (file.partial ?? 0), 0);
  const unread = `${plural(partial, 'tool')} could be read only in part from the source. To lint the rest, add --mcp with the server's command or URL.`;
  const notes = [
    ...(partial > 0 ? [unread] : []),
    ...(leftOut > 0 ? [`Left out: ${plural(leftOut, 'tool')} with a computed name.`] : []),
  ];
  return [...lines, ...(lines.length > 0 ? [''] : []), summary, ...notes].join('\n');
}

function lintJson(files: readonly LintedFile[]): string {
  const shown = files.map(({ path, tools, partial, findings }) => ({
    path: displayPath(path),
    tools,
    partial: partial === 0 ? undefined : partial,
    findings: findings.map(({ rule, severity, message, pointer, range, tool, related }) => ({
      ...{ rule, severity, message, pointer, range },
      tool: tool?.spec.name,
      related: related?.map((each) => ({ path: displayPath(each.path), range: each.range, message: each.message })),
    })),
  }));
  return JSON.stringify({ version: 1, files: shown }, null, 2);
}

export const LINT_FORMATS = { text: lintText, json: lintJson, sarif: lintSarif, github: lintGithub };
