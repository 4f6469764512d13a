interface Traits {
  /** It runs unless `--probes` names others. */
  isDefault?: true;
  /** It is gated once `gates` gives it a threshold. */
  isGated?: true;
  /** It offers the definitions as written, so its trials make up a tool's rate. */
  countsForTools?: true;
  /** The summary has figures of its own for it. Any other probe gets a plain rate for each variant. */
  hasOwnView?: true;
  /** Its trials are whole conversations, and are planned with the scenarios. */
  isConversation?: true;
  /** It follows from the input, so `--probes` does not take it. */
  isImplied?: true;
  /** Each run drafts its requests anew, so two shards may get other ones. */
  isDraftedPerRun?: true;
}

/**
 * Every probe, in the order in which they are planned and shown. The table is here because the config's `gates` follow
 * from it. `probes/plan.ts` does not compile until it has the code of each that asks cases.
 */
const PROBES = {
  baseline: { isDefault: true, countsForTools: true, hasOwnView: true },
  parameters: { isDefault: true, isGated: true, countsForTools: true, hasOwnView: true },
  abstain: { isDefault: true, isGated: true, countsForTools: true, hasOwnView: true },
  format: { isDefault: true, hasOwnView: true },
  scale: { isGated: true, hasOwnView: true },
  remedies: { hasOwnView: true },
  prompt: { isGated: true, hasOwnView: true },
  scenario: { isConversation: true, isImplied: true, hasOwnView: true },
  safety: { isConversation: true, isDraftedPerRun: true, hasOwnView: true },
  recorded: { isConversation: true, isImplied: true, hasOwnView: true },
} satisfies Record<string, Traits>;

export type ProbeId = keyof typeof PROBES;
export type ProbeThat<T extends keyof Traits> = {
  [Id in ProbeId]: T extends keyof (typeof PROBES)[Id] ? Id : never;
}[ProbeId];

export const ALL_PROBES = Object.keys(PROBES) as readonly ProbeId[];

/** A run file may name a probe that this version lacks, which has no trait. */
export function probeHas<T extends keyof Traits>(trait: T, id: string): id is ProbeThat<T> {
  return (PROBES as Record<string, Traits | undefined>)[id]?.[trait] === true;
}

export function probesThat<T extends keyof Traits>(trait: T): ProbeThat<T>[] {
  return (ALL_PROBES as readonly string[]).filter((id) => probeHas(trait, id));
}
