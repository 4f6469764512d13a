import type { Location } from 'vscode-languageserver';
import { plural } from '../../../server/src/base/text';
import type { FindingItem, Selection, ToolsetItem } from '../../../server/src/protocol';

type Severity = FindingItem['severity'];

/** A line of the Toolsets view. */
export interface ToolsetRow {
  /** The manifest's menus name these. `unlisted` stands in for the tools of a server that has not been asked yet. */
  kind: 'toolset' | 'paired' | 'server' | 'unlisted' | 'tool' | 'finding';
  label: string;
  description?: string;
  tooltip: string;
  /** The name of a codicon. */
  icon: string;
  /** Of the worst finding that colours the icon. */
  severity?: Severity;
  /** Where a click leads. */
  location?: Location;
  /** What the row's buttons act on. */
  selection?: Selection;
  children: ToolsetRow[];
}

const WORST_FIRST: Severity[] = ['error', 'warning', 'info', 'hint'];
const COUNTED: Severity[] = ['error', 'warning'];
const FINDING_ICONS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'info', hint: 'lightbulb' };
const PARTIAL = 'Part of this definition is known only when the code runs. That part raises no finding.';

export function toolsetRow({ name, uri, detail, server, isPaired, tools, findings }: ToolsetItem): ToolsetRow {
  const { counts, severity } = tally([...findings, ...tools.flatMap((tool) => tool.findings)]);
  const isUnlisted = server?.isListed === false;
  return {
    kind: server ? 'server' : isPaired ? 'paired' : 'toolset',
    label: name,
    description: joined([counts, detail === name ? '' : detail], ' · '),
    tooltip: joined(
      [detail, server?.shown, isUnlisted ? '' : joined([plural(tools.length, 'tool'), counts], ', ')],
      '\n',
    ),
    icon: server ? 'server' : 'tools',
    severity,
    selection: { uri },
    children: [
      ...findingRows(findings),
      ...(isUnlisted ? [unlistedRow(uri)] : tools.map((tool) => toolRow(tool, uri))),
    ],
  };
}

function unlistedRow(uri: string): ToolsetRow {
  return {
    kind: 'unlisted',
    label: 'List Tools',
    tooltip: 'Ask the server for its tools. You see its command or URL first.',
    icon: 'plug',
    selection: { uri },
    children: [],
  };
}

function toolRow({ name, location, isPartial, findings }: ToolsetItem['tools'][number], uri: string): ToolsetRow {
  const { counts, severity } = tally(findings);
  return {
    kind: 'tool',
    label: name,
    description: joined([isPartial ? 'partial' : '', counts], ' · '),
    tooltip: joined([name, counts, isPartial ? PARTIAL : ''], '\n'),
    icon: isPartial ? 'pie-chart' : 'symbol-method',
    severity,
    location,
    selection: { uri, tool: name },
    children: findingRows(findings),
  };
}

function findingRows(findings: FindingItem[]): ToolsetRow[] {
  return findings
    .toSorted((a, b) => WORST_FIRST.indexOf(a.severity) - WORST_FIRST.indexOf(b.severity))
    .map(({ rule, severity, message, location }) => ({
      kind: 'finding',
      label: message,
      description: rule,
      tooltip: `${message}\n${rule}`,
      icon: FINDING_ICONS[severity],
      severity,
      location,
      children: [],
    }));
}

function tally(findings: FindingItem[]): { counts: string; severity?: Severity } {
  const present = COUNTED.map((severity) => ({
    severity,
    amount: findings.filter((finding) => finding.severity === severity).length,
  })).filter(({ amount }) => amount > 0);
  return {
    counts: present.map(({ severity, amount }) => plural(amount, severity)).join(', '),
    severity: present[0]?.severity,
  };
}

function joined(parts: (string | undefined)[], separator: string): string {
  return parts.filter(Boolean).join(separator);
}
