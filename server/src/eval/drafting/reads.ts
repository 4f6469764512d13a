import type { Draft, AgentSetting } from './shown';

/** Asks the reviewer about the side effects that wording may have got wrong. */
export function readsQuestion({ guessedWrites = [] }: AgentSetting): string[] {
  const question = `These tools are only guessed to change something: ${guessedWrites.join(', ')}. Beside "cases", list under "reads" those whose definitions make it certain that they only read, whatever the arguments. Judge the cases as if those were read-only.`;
  return guessedWrites.length > 0 ? [question] : [];
}

/** The guessed writes that most reviews took for reads. */
export function agreedReads({ guessedWrites = [] }: AgentSetting, votes: readonly string[][]): string[] {
  return guessedWrites.filter((name) => votes.filter((vote) => vote.includes(name)).length > votes.length / 2);
}

/** Lets a case for `tool` look up the `judged` reads too, wherever it may look up anything. */
export function withLookUps(draft: Draft, tool: string, judged: string[], { risks = {} }: AgentSetting): Draft {
  const isBarred = draft.expect.length === 0;
  if (judged.length === 0 || (isBarred && draft.because !== 'missing' && draft.because !== 'invalid')) return draft;
  const reads = Object.keys(risks).filter((name) => risks[name] === 'read' || judged.includes(name));
  return { ...draft, via: reads.filter((name) => !(isBarred && name === tool)) };
}
