import { getOrInsert, groupBy, memoize } from '../base/collections';
import { messageOf } from '../base/errors';
import { toPointer } from '../base/json';
import type { Range, SourceFile, Span } from '../base/syntax/source';
import { instructionsIn, UNREAD_INSTRUCTIONS, type Instructions } from '../tools/instructions';
import { locate, locateList } from '../tools/locate';
import { jsonSchemaOf } from '../tools/portable';
import { walkSchema } from '../base/schema/schema';
import type { Token } from '../tools/readers/code/extraction';
import { togetherIn, type Offer, type Together } from '../tools/together/offers';
import { unnamedIn, type Tool, type ToolFile, type ToolPath, type Toolset, type ToolSpec } from '../tools/toolset';
import { isIgnoredByComment } from './ignore-comments';
import { profilesOf } from './providers/profiles';
import type { Fix, LintSettings, Report, Rule, Severity, ToolsetReport } from './rule';
import { RULES } from './rules';
import { DEFAULT_SETTINGS } from './settings';
import { mayRestOnUnknown } from './unknowns';

/** Not a rule that can be set: a file that does not parse is no toolset to anyone. */
export const SYNTAX_RULE = 'syntax';
/** Nor is this one: it says which tools no rule has seen. */
export const COMPUTED_NAME_RULE = 'computed-name';

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  /** The file that it is in, which for code may be one that the tool's own imports. */
  source: SourceFile;
  pointer: string;
  range: Range;
  /** The tool that it is about, and the parameter, as `filter.limit`. */
  tool?: Tool;
  parameter?: string;
  toolPath: ToolPath;
  related?: { path: string; range: Range; message: string }[];
  fixes?: Fix[];
}

type Reported = [Rule, ToolsetReport];

/** Running one rule over several tools before the next keeps its code in the processor's cache. */
const TOOLS_AT_ONCE = 50;

/** The reports on each subject. A rule that throws loses only its own findings, and says so. */
function reportsOf<Subject>(
  subjects: readonly Subject[],
  settings: LintSettings,
  check: (rule: Rule, subject: Subject) => Iterable<Report> | undefined,
): Reported[][] {
  const results = subjects.map((subject) => ({ subject, reported: [] as Reported[] }));
  for (const rule of RULES.filter(({ id }) => settings.levels.get(id) !== 'off')) {
    for (const { subject, reported } of results) {
      try {
        for (const report of check(rule, subject) ?? []) reported.push([rule, report]);
      } catch (error) {
        const message = `The rule ${rule.id} could not check this: ${messageOf(error)}`;
        reported.push([rule, { path: [], severity: 'info', message }]);
      }
    }
  }
  return results.map(({ reported }) => reported);
}

/** One message for each mistake: a value that is not even valid needs no second opinion. */
function withoutEchoes(reported: Reported[]): Reported[] {
  const isInvalid = ([{ id }]: Reported): boolean => id === 'invalid-schema' || id === 'invalid-tool';
  const invalid = new Set(reported.filter(isInvalid).map(([, { path }]) => toPointer(path)));
  return invalid.size === 0
    ? reported
    : reported.filter((each) => isInvalid(each) || !invalid.has(toPointer(each[1].path)));
}

const knownReports = memoize<LintSettings, WeakMap<ToolSpec, Reported[]>>(() => new WeakMap());

/** Checks the tools whose text has changed, and gives the reports on all. */
function checkTools(tools: readonly Tool[], settings: LintSettings): WeakMap<ToolSpec, Reported[]> {
  const known = knownReports(settings);
  const changed = tools.filter(({ spec, broken }) => !broken && !known.has(spec));
  for (let start = 0; start < changed.length; start += TOOLS_AT_ONCE) {
    const contexts = changed.slice(start, start + TOOLS_AT_ONCE).map(({ spec }) => {
      const schema = jsonSchemaOf(spec) ?? {};
      const profiles = profilesOf(spec, settings.targets);
      return { spec, schema, nodes: walkSchema(schema), profiles, configuredRisk: settings.risks.get(spec.name) };
    });
    const reports = reportsOf(contexts, settings, (rule, context) => rule.checkTool?.(context));
    contexts.forEach(({ spec }, index) => known.set(spec, withoutEchoes(reports[index] ?? [])));
  }
  return known;
}

function parameterAt(path: ToolPath): string | undefined {
  const names: (string | number)[] = [];
  for (let index = 1; path[0] === 'parameters' && index < path.length - 1; index++) {
    if (path[index] === 'properties') names.push(path[++index] ?? '');
  }
  return names.length > 0 ? names.join('.') : undefined;
}

function isSuppressed(suppressions: LintSettings['suppressions'], { rule, tool, parameter }: Finding): boolean {
  return suppressions.some(
    (entry) =>
      entry.rule === rule &&
      (entry.tool === undefined || entry.tool === tool?.spec.name) &&
      (entry.parameter === undefined || `${parameter ?? ''}.`.startsWith(`${entry.parameter}.`)),
  );
}

function lintTools(tools: readonly Tool[], { offers, known }: Together, settings: LintSettings): Finding[] {
  const paths = [...new Set(tools.map(({ list }) => list.source.path))];
  const suppressions = settings.suppressions.filter(({ coversFile }) => !coversFile || paths.some(coversFile));
  const findings: Finding[] = [];
  /** `first` is the tool, or the first of the list that the report is about. */
  const add = (
    [rule, { path, part, message, severity, related, fixes }]: Reported,
    tool: Tool | undefined,
    first: Tool,
  ): void => {
    if (tool && (tool.broken || mayRestOnUnknown(tool.spec, path))) return;
    const place = tool ? locate(tool, path, part) : locateList(first);
    const level = settings.levels.get(rule.id) as Severity | undefined;
    const rival = related && locate(related.tool, related.path);
    const finding = {
      rule: rule.id,
      severity: level ?? severity ?? rule.severity,
      message,
      source: place.source,
      pointer: place.pointer,
      range: place.source.rangeOf(place.span),
      tool,
      parameter: parameterAt(path),
      toolPath: path,
      related: rival && [
        { path: rival.source.path, range: rival.source.rangeOf(rival.span), message: related.message },
      ],
      fixes,
    };
    if (!isSuppressed(suppressions, finding) && !isIgnoredByComment(rule.id, place, tool, path)) findings.push(finding);
  };
  const reportsOn = checkTools(tools, settings);
  for (const tool of tools) for (const reported of reportsOn.get(tool.spec) ?? []) add(reported, tool, tool);
  const own = new Set(tools);
  const compared = offers.filter((offer) => offer.some((tool) => own.has(tool)));
  const reports = reportsOf(compared, settings, (rule, offer) =>
    rule.checkToolset?.(offer, settings, offer[0]?.code ? known : offer),
  );
  // A tool that is in several offers is told of each mistake once.
  const toldIn = new Map<Tool, Map<string, Offer>>();
  compared.forEach((offer, index) => {
    for (const reported of reports[index] ?? []) {
      const [{ id }, { tool, path }] = reported;
      const first = tool ?? offer[0];
      if (!first || !own.has(first)) continue;
      const told = getOrInsert(toldIn, first, () => new Map<string, Offer>());
      if (getOrInsert(told, `${id} ${toPointer(path)}`, () => offer) === offer) add(reported, tool, first);
    }
  });
  return findings;
}

function lintInstructions({ text, at }: Instructions, known: readonly Tool[], settings: LintSettings): Finding[] {
  const { source } = at;
  const place = { source, pointer: '', range: source.rangeOf(at), toolPath: [] };
  if (text === undefined)
    return [{ ...place, rule: COMPUTED_NAME_RULE, severity: 'info', message: UNREAD_INSTRUCTIONS }];
  const suppressions = settings.suppressions.filter(({ coversFile }) => !coversFile || coversFile(source.path));
  return reportsOf([text], settings, (rule) => rule.checkInstructions?.(text, settings, known))
    .flat()
    .map(([rule, { message, severity }]): Finding => {
      const level = settings.levels.get(rule.id) as Severity | undefined;
      return { ...place, rule: rule.id, severity: level ?? severity ?? rule.severity, message };
    })
    .filter(
      (finding) =>
        !isSuppressed(suppressions, finding) && !isIgnoredByComment(finding.rule, { source, span: at }, undefined, []),
    );
}

/** What could not be read. */
function readingFindings({ source, problems }: ToolFile, unnamed: readonly Token[]): Finding[] {
  const at = (span: Span, rule: string, severity: Severity, message: string): Finding => ({
    rule,
    severity,
    message,
    source,
    pointer: '',
    range: source.rangeOf(span),
    toolPath: [],
  });
  const leftOut =
    'This tool is left out, since its name is known only when the code runs. To check it, take the tools from the running server.';
  return [
    ...problems.map((problem) => at(problem, SYNTAX_RULE, 'error', problem.message)),
    ...unnamed.filter((token) => token.source === source).map((span) => at(span, COMPUTED_NAME_RULE, 'info', leftOut)),
  ];
}

/** Rules that compare tools see one offer at a time. Without `together`, all the tools are one, as a server's are. */
export function lintToolset(
  { files, tools, instructions = instructionsIn(files) }: Pick<Toolset, 'files' | 'tools' | 'instructions'>,
  settings = DEFAULT_SETTINGS,
  together: Together = { offers: [tools], known: tools },
): Finding[] {
  const unnamed = unnamedIn(files);
  const findings = [
    ...files.flatMap((file) => readingFindings(file, unnamed)),
    ...lintTools(tools, together, settings),
    ...instructions.flatMap((each) => lintInstructions(each, together.known, settings)),
  ];
  return findings.sort(
    (a, b) => a.range.start.line - b.range.start.line || a.range.start.character - b.range.start.character,
  );
}

/** Text that several tools share, through a YAML alias or a constant, gives each a finding. A reader of that file needs one. */
export function distinctMarks(findings: readonly Finding[]): Finding[] {
  const marks = groupBy(findings, ({ range: { start }, message }) => `${start.line}:${start.character} ${message}`);
  return [...marks.values()].flatMap((same) => same[0] ?? []);
}

export function lintFile(file: ToolFile, settings = DEFAULT_SETTINGS): Finding[] {
  return lintToolset({ files: [file], tools: file.tools }, settings, togetherIn([file]));
}
