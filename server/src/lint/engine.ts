import { groupBy, memoize } from '../base/collections';
import { messageOf } from '../base/errors';
import type { Range } from '../syntax/source';
import { locate, type Place } from '../toolset/locate';
import { jsonSchemaOf } from '../toolset/portable';
import { walkSchema } from '../toolset/schema';
import type { Tool, ToolFile, ToolSpec } from '../toolset/toolset';
import type { Report, Rule, Severity, ToolsetReport } from './rule';
import { RULES } from './rules';

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  pointer: string;
  range: Range;
  /** The tool that it is about. */
  tool?: string;
  related?: { path: string; range: Range; message: string }[];
}

/** A rule that throws loses only its own findings, and says so. */
function contained<R>(rule: Rule, check: () => Iterable<R> | undefined, asReport: (report: Report) => R): R[] {
  try {
    return [...(check() ?? [])];
  } catch (error) {
    return [
      asReport({
        path: [],
        severity: 'info',
        message: `The rule ${rule.id} could not check this: ${messageOf(error)}`,
      }),
    ];
  }
}

const toolReports = memoize((spec: ToolSpec): [Rule, Report][] => {
  const schema = jsonSchemaOf(spec) ?? {};
  const context = { spec, schema, nodes: walkSchema(schema) };
  return RULES.flatMap((rule) =>
    contained(
      rule,
      () => rule.checkTool?.(context),
      (report) => report,
    ).map((report): [Rule, Report] => [rule, report]),
  );
});

function rangeOf({ source, span }: Place): Range {
  return source.rangeOf(span);
}

function findingOf(
  rule: Rule,
  { tool, path, part, message, severity = rule.severity, related }: ToolsetReport,
): Finding {
  const place = locate(tool, path, part);
  return {
    rule: rule.id,
    severity,
    message,
    pointer: place.pointer,
    range: rangeOf(place),
    tool: tool.spec.name,
    ...(related && {
      related: [
        {
          path: related.tool.list.source.path,
          range: rangeOf(locate(related.tool, related.path)),
          message: related.message,
        },
      ],
    }),
  };
}

function lintList(tools: readonly Tool[]): Finding[] {
  const [first] = tools;
  if (!first) return [];
  return [
    ...tools.flatMap((tool) => toolReports(tool.spec).map(([rule, report]) => findingOf(rule, { ...report, tool }))),
    ...RULES.flatMap((rule) =>
      contained(
        rule,
        () => rule.checkToolset?.(tools),
        (report) => ({ ...report, tool: first }),
      ).map((report) => findingOf(rule, report)),
    ),
  ];
}

export function lintFile({ source, tools, problems }: ToolFile): Finding[] {
  const findings: Finding[] = [
    ...problems.map((problem): Finding => ({
      rule: 'syntax',
      severity: 'error',
      message: problem.message,
      pointer: '',
      range: source.rangeOf(problem),
    })),
    ...[...groupBy(tools, (tool) => tool.list).values()].flatMap(lintList),
  ];
  return findings.sort(
    (a, b) => a.range.start.line - b.range.start.line || a.range.start.character - b.range.start.character,
  );
}
