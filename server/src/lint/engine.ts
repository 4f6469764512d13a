import { groupBy, memoize } from '../base/collections';
import { messageOf } from '../base/errors';
import { toPointer } from '../base/json';
import type { Range } from '../syntax/source';
import { locate, locateList } from '../toolset/locate';
import { jsonSchemaOf } from '../toolset/portable';
import { walkSchema } from '../toolset/schema';
import type { Tool, ToolFile, ToolList, ToolPath, ToolSpec } from '../toolset/toolset';
import { profilesOf } from './providers/profiles';
import type { Fix, Report, Rule, Severity, ToolsetReport } from './rule';
import { RULES } from './rules';
import { DEFAULT_SETTINGS, type LintSettings } from './settings';

/** Not a rule that can be set: a file that does not parse is no toolset to anyone. */
export const SYNTAX_RULE = 'syntax';

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  pointer: string;
  range: Range;
  /** The tool that it is about, and the parameter, as `filter.limit`. */
  tool?: Tool;
  parameter?: string;
  related?: { path: string; range: Range; message: string }[];
  fixes?: Fix[];
}

type Reported = [Rule, ToolsetReport];

/** A rule that throws loses only its own findings, and says so. */
function reportsOf(settings: LintSettings, check: (rule: Rule) => Iterable<Report> | undefined): Reported[] {
  const reported: Reported[] = [];
  for (const rule of RULES) {
    if (settings.levels.get(rule.id) === 'off') continue;
    try {
      for (const report of check(rule) ?? []) reported.push([rule, report]);
    } catch (error) {
      reported.push([
        rule,
        { path: [], severity: 'info', message: `The rule ${rule.id} could not check this: ${messageOf(error)}` },
      ]);
    }
  }
  return reported;
}

/** One message for each mistake: a value that is not even valid needs no second opinion. */
function withoutEchoes(reported: Reported[]): Reported[] {
  const isInvalid = ([{ id }]: Reported): boolean => id === 'invalid-schema' || id === 'invalid-tool';
  const invalid = new Set(reported.filter(isInvalid).map(([, { path }]) => toPointer(path)));
  return invalid.size === 0
    ? reported
    : reported.filter((each) => isInvalid(each) || !invalid.has(toPointer(each[1].path)));
}

const toolChecker = memoize((settings: LintSettings) =>
  memoize((spec: ToolSpec): Reported[] => {
    const schema = jsonSchemaOf(spec) ?? {};
    const context = {
      spec,
      schema,
      nodes: walkSchema(schema),
      profiles: profilesOf(spec, settings.targets),
      configuredRisk: settings.risks.get(spec.name),
    };
    return withoutEchoes(reportsOf(settings, (rule) => rule.checkTool?.(context)));
  }),
);

function parameterAt(path: ToolPath): string | undefined {
  const names: (string | number)[] = [];
  for (let index = 1; path[0] === 'parameters' && index < path.length - 1; index++) {
    if (path[index] === 'properties') names.push(path[++index] ?? '');
  }
  return names.length > 0 ? names.join('.') : undefined;
}

function isSuppressed({ suppressions }: LintSettings, { rule, tool, parameter }: Finding): boolean {
  return suppressions.some(
    (entry) =>
      entry.rule === rule &&
      (entry.tool === undefined || entry.tool === tool?.spec.name) &&
      (entry.parameter === undefined || `${parameter ?? ''}.`.startsWith(`${entry.parameter}.`)),
  );
}

function lintList(list: ToolList, tools: readonly Tool[], settings: LintSettings): Finding[] {
  const findingOf = (
    [rule, { path, part, message, severity, related, fixes }]: Reported,
    tool: Tool | undefined,
  ): Finding => {
    const { source, span, pointer } = tool ? locate(tool, path, part) : locateList(list);
    const level = settings.levels.get(rule.id) as Severity | undefined;
    const rival = related && locate(related.tool, related.path);
    return {
      rule: rule.id,
      severity: level ?? severity ?? rule.severity,
      message,
      pointer,
      range: source.rangeOf(span),
      tool,
      parameter: parameterAt(path),
      related: rival && [
        { path: rival.source.path, range: rival.source.rangeOf(rival.span), message: related.message },
      ],
      fixes,
    };
  };
  const check = toolChecker(settings);
  return [
    ...tools.flatMap((tool) => (tool.broken ? [] : check(tool.spec).map((reported) => findingOf(reported, tool)))),
    ...reportsOf(settings, (rule) => rule.checkToolset?.(tools, settings)).map((reported) =>
      findingOf(reported, reported[1].tool),
    ),
  ].filter((finding) => !finding.tool?.broken && !isSuppressed(settings, finding));
}

export function lintFile({ source, tools, problems }: ToolFile, settings = DEFAULT_SETTINGS): Finding[] {
  const findings: Finding[] = [
    ...problems.map((problem): Finding => ({
      rule: SYNTAX_RULE,
      severity: 'error',
      message: problem.message,
      pointer: '',
      range: source.rangeOf(problem),
    })),
    ...[...groupBy(tools, (tool) => tool.list)].flatMap(([list, own]) => lintList(list, own, settings)),
  ];
  // Text that several tools share, as through a YAML alias, is marked once.
  const distinct = new Map(
    findings
      .toReversed()
      .map((each) => [`${each.range.start.line}:${each.range.start.character} ${each.message}`, each]),
  );
  return [...distinct.values()]
    .reverse()
    .sort((a, b) => a.range.start.line - b.range.start.line || a.range.start.character - b.range.start.character);
}
