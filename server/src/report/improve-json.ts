import { toPointer } from '../base/json';
import type { Candidate, Improvement } from '../eval/results/improvement';
import type { ToolDefinition } from '../eval/results/record-parts';

function definitionJson({ name, description, parameters, strict, native }: ToolDefinition): object {
  return { name, description, parameters, strict, native };
}

function candidateJson(candidate: Candidate): object {
  const { reason, edits, definition, outcome, caveat, comparison, tools, tokens, unwritable } = candidate;
  const { change, calls, noCalls, tooFewPairs, fixed, broken, unpaired } = comparison;
  return {
    reason,
    edits: edits.map(({ set, value }) => ({ pointer: toPointer(set), value })),
    definition: definitionJson(definition),
    outcome,
    caveat,
    comparison: { change, calls, noCalls, tooFewPairs, fixed, broken, unpaired, tools: comparison.tools },
    tools,
    tokens,
    unwritable,
  };
}

export function improvementsJson(results: readonly Improvement[]): string {
  const improvements = results.map(({ tool, model, original, cases, candidates, notes, errored, written }) => ({
    tool,
    model,
    original: definitionJson(original),
    cases,
    candidates: candidates.map(candidateJson),
    notes,
    errored,
    written,
  }));
  return JSON.stringify({ version: 1, improvements }, null, 2);
}
