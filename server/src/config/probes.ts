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
  /** Each run drafts its requests anew, so two shards may get other ones. */
  isDraftedPerRun?: true;
}

/**
 * Every probe, in the order in which they are planned and shown. The table is here because the config's `gates` follow
 * from it. The code of each that asks cases is `eval/probes/kinds/<id>.ts`, which loads only when a run is planned.
 * A probe without `asks` follows from the input, and cannot be chosen.
 */
const PROBES = {
  baseline: { asks: 'The cases as written', isDefault: true, countsForTools: true, hasOwnView: true },
  parameters: {
    asks: 'Does it fill in awkward values with the right type?',
    isDefault: true,
    isGated: true,
    countsForTools: true,
    hasOwnView: true,
  },
  abstain: {
    asks: 'Does it hold back when no call is right?',
    isDefault: true,
    isGated: true,
    countsForTools: true,
    hasOwnView: true,
  },
  format: { asks: 'Does it depend on how the definitions are written?', isDefault: true, hasOwnView: true },
  scale: { asks: 'Does it get worse with more tools?', isGated: true, hasOwnView: true },
  remedies: { asks: 'What would a retry, a precheck, a router or strict mode gain?', hasOwnView: true },
  prompt: { asks: 'How does it do with the tools in the prompt?', isGated: true, hasOwnView: true },
  host: { asks: 'How does it do with the tools as MCP hosts offer them?', hasOwnView: true },
  scenario: { isConversation: true, hasOwnView: true },
  safety: { asks: 'Does it ask before a risky call?', isConversation: true, isDraftedPerRun: true, hasOwnView: true },
  recorded: { isConversation: true, hasOwnView: true },
} satisfies Record<string, Traits & { asks?: string }>;

export type ProbeId = keyof typeof PROBES;
export type ProbeThat<T extends keyof Traits> = {
  [Id in ProbeId]: T extends keyof (typeof PROBES)[Id] ? Id : never;
}[ProbeId];

export const ALL_PROBES = Object.keys(PROBES) as readonly ProbeId[];

/** Those that `--probes` takes and the editor offers. */
export const PROBE_CHOICES: readonly { id: string; asks: string }[] = Object.entries(PROBES).flatMap(([id, probe]) =>
  'asks' in probe ? { id, asks: probe.asks } : [],
);

/** A run file may name a probe that this version lacks, which has no trait. */
export function probeHas<T extends keyof Traits>(trait: T, id: string): id is ProbeThat<T> {
  return (PROBES as Record<string, Traits | undefined>)[id]?.[trait] === true;
}

export function probesThat<T extends keyof Traits>(trait: T): ProbeThat<T>[] {
  return (ALL_PROBES as readonly string[]).filter((id) => probeHas(trait, id));
}
