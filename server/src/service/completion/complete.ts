import type { CompletionItem, Position } from 'vscode-languageserver-types';
import { isSource } from '../../base/syntax/source';
import { membersOf } from '../../base/syntax/tree';
import { mayHoldTools } from '../../tools/readers/candidate';
import { ToolReader } from '../../tools/readers/read';
import { itemsAt, nodeAt } from '../editing/nodes';
import { companionAt } from '../pairing';
import { stateOf } from '../scenario-state';
import { pathOf, type Workspace } from '../workspace';
import { suggestInCases } from './in-cases';
import { completeExpression } from './in-expressions';
import { suggestInScenarios } from './in-scenarios';
import { suggestInTools } from './in-tools';
import { slotAt, type Slot } from './slot';
import { itemOf, labelOf, type Suggestion } from './suggestion';

const SUGGEST = { cases: suggestInCases, scenarios: suggestInScenarios };

export async function completionsAt(
  workspace: Workspace,
  uri: string,
  position: Position,
  takesSnippets: boolean,
): Promise<CompletionItem[]> {
  const source = workspace.read(pathOf(uri));
  const offset = workspace.documentAt(uri)?.offsetAt(position);
  // Code has its own language's completion.
  if (offset === undefined || isSource(source.language)) return [];
  const companion = await companionAt(workspace, source.path);
  const tools = companion?.toolset?.tools ?? [];
  if (companion?.kind === 'scenarios') {
    const steps = completeExpression(source, offset, tools, (root) => stateOf(workspace, source.path, root));
    if (steps) return steps;
  }
  const slot = companion || mayHoldTools(source.text) ? slotAt(source, offset) : undefined;
  if (!slot) return [];
  // The key that is being retyped may be the one that shows the file to hold tools.
  const suggestions = companion
    ? SUGGEST[companion.kind](slot, tools)
    : suggestInTools(slot, [...new ToolReader().read(slot.mended).tools, ...(await workspace.toolFile(uri)).tools]);
  const fresh = new Map(suggestions.filter(isNewIn(slot)).map((suggestion) => [labelOf(suggestion), suggestion]));
  return Array.from(fresh.values(), (suggestion, index) => itemOf(suggestion, index, slot, takesSnippets));
}

/** Leaves out the keys that the object has, and the items that the list has. */
function isNewIn({ root, keyIn, valueAt, hasValue }: Slot): (suggestion: Suggestion) => boolean {
  const keys = membersOf(keyIn && nodeAt(root, ...keyIn)).map(({ name }) => name);
  const items = valueAt ? itemsAt(root, ...valueAt.slice(0, -1)).map(({ value }) => value) : [];
  return (suggestion) => {
    if ('key' in suggestion) return !keys.includes(suggestion.key);
    return 'value' in suggestion ? !items.includes(suggestion.value) : !hasValue;
  };
}
