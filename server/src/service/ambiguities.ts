import { CodeActionKind, DiagnosticSeverity, type CodeAction, type Diagnostic } from 'vscode-languageserver-types';
import { flatMapAsync, memoize } from '../base/collections';
import { unlessInputError } from '../base/errors';
import { textEdits } from '../base/syntax/edit';
import type { SourceFile, Span } from '../base/syntax/source';
import { valueOf } from '../base/syntax/tree';
import { parseOwnFile } from '../base/syntax/typed';
import {
  describeAmbiguity,
  latestAmbiguities,
  locateAmbiguous,
  standingAmbiguities,
  ambiguityTopic,
} from '../eval/cases/ambiguity';
import type { Ambiguity } from '../eval/cases/case';
import { ambiguitySchema } from '../eval/cases/format';
import { ambiguityRemoval } from '../eval/cases/write';
import type { Place } from '../tools/locate';
import { definitionOf } from '../tools/portable';
import type { ToolFile, Toolset } from '../tools/toolset';
import { itemsAt, nodeAt } from './editing/nodes';
import { pairsOfTools } from './pairing';
import { locationOf, type Workspace } from './workspace';

/** An ambiguity that still holds, on one of the definitions that it concerns. */
export interface AmbiguityMark {
  ambiguity: Ambiguity;
  place: Place;
  /** Where it stands in the case file. */
  entry: Pick<Place, 'source' | 'span'>;
  /** The other tool of a confusion. */
  other?: { name: string; place: Place };
}

/** Each keystroke in a toolset asks for these, and a case file can be long. */
const lastRead = memoize<Workspace, Map<string, { text: string; entries: Map<Ambiguity, Span> }>>(() => new Map());

/** A case that is half typed hides none of them. */
function entriesIn(workspace: Workspace, source: SourceFile): Map<Ambiguity, Span> {
  const known = lastRead(workspace).get(source.path);
  if (known?.text === source.text) return known.entries;
  const entries = new Map<Ambiguity, Span>();
  const root = source.text.includes('ambiguities') ? parseOwnFile(source).root : undefined;
  for (const node of itemsAt(root, 'ambiguities')) {
    const { data } = ambiguitySchema.safeParse(valueOf(node));
    const { offset, length } = nodeAt(node, 'tool') ?? node;
    if (data) entries.set(data, { offset, length });
  }
  lastRead(workspace).set(source.path, { text: source.text, entries });
  return entries;
}

function marksOf(workspace: Workspace, toolset: Toolset, casePath: string): AmbiguityMark[] {
  const source = workspace.host.exists(casePath) ? unlessInputError(() => workspace.read(casePath)) : undefined;
  const entries = source && entriesIn(workspace, source);
  if (!source || !entries?.size) return [];
  const placed = (name: string | undefined, parameter?: string): AmbiguityMark['other'] => {
    const tool = toolset.tools.find(({ spec }) => spec.name === name);
    return tool && { name: tool.spec.name, place: locateAmbiguous(tool, parameter) };
  };
  const named = new Set([...entries.keys()].flatMap(({ tool, sibling }) => [tool, sibling]));
  const definitions = toolset.tools.flatMap(({ spec }) => (named.has(spec.name) ? definitionOf(spec) : []));
  return latestAmbiguities(standingAmbiguities([...entries.keys()], definitions)).flatMap((ambiguity) => {
    const [own, sibling] = [placed(ambiguity.tool, ambiguity.parameter), placed(ambiguity.sibling)];
    const span = entries.get(ambiguity);
    if (!own || !span) return [];
    const mark = { ambiguity, entry: { source, span } };
    return [
      { ...mark, place: own.place, other: sibling },
      ...(sibling ? [{ ...mark, place: sibling.place, other: own }] : []),
    ];
  });
}

/** Those in the document at `path`, from the case files of the toolsets that `owners` are in. */
export async function ambiguityMarks(
  workspace: Workspace,
  owners: readonly ToolFile[],
  path: string,
): Promise<AmbiguityMark[]> {
  const pairs = await flatMapAsync(owners, (owner) => pairsOfTools(workspace, owner, 'cases'));
  return [...new Map(pairs.map((pair) => [pair.path, pair.toolset]))]
    .flatMap(([casePath, toolset]) => marksOf(workspace, toolset, casePath))
    .filter(({ place }) => place.source.path === path);
}

export function diagnosticOfAmbiguity({ ambiguity, place, entry, other }: AmbiguityMark): Diagnostic {
  return {
    source: 'toolgauge',
    code: 'ambiguous',
    severity: DiagnosticSeverity.Warning,
    message: describeAmbiguity(ambiguity),
    range: place.source.rangeOf(place.span),
    relatedInformation: [
      { location: locationOf(entry), message: 'Its entry in the case file' },
      ...(other ? [{ location: locationOf(other.place), message: `The definition of ${other.name}` }] : []),
    ],
  };
}

/** Deletes its entry, and any other on the same topic, which would show in its place. */
export function dismissal(workspace: Workspace, mark: AmbiguityMark): CodeAction[] {
  const { source } = mark.entry;
  const { root } = parseOwnFile(source);
  const topics = itemsAt(root, 'ambiguities').map((node) => {
    const { data } = ambiguitySchema.safeParse(valueOf(node));
    return data && ambiguityTopic(data);
  });
  const indexes = topics.flatMap((topic, index) => (topic === ambiguityTopic(mark.ambiguity) ? index : []));
  const edits = root && textEdits(source, root, [ambiguityRemoval(indexes, topics.length)]);
  if (!edits) return [];
  const title = `Dismiss this ambiguity${mark.other ? ` with ${mark.other.name}` : ''}`;
  const edit = workspace.edit([[source, edits]]);
  return [{ title, kind: CodeActionKind.QuickFix, diagnostics: [diagnosticOfAmbiguity(mark)], edit }];
}
