/** The files that test a toolset, by their key in the config. Other programs' files of such a name lack the `signs`. */
export const COMPANIONS = {
  cases: { suffix: '.cases.yaml', signs: [/\bcases"?\s*:/, /\b(?:user|messages)"?\s*:/, /\bexpect"?\s*:/] },
  scenarios: {
    suffix: '.scenarios.yaml',
    signs: [/\b(?:scenarios|behaviour)"?\s*:/, /\b(?:goal|say|risk|returns|effects|must)"?\s*:/],
  },
};
export type CompanionKind = keyof typeof COMPANIONS;
export const COMPANION_KINDS = Object.keys(COMPANIONS) as CompanionKind[];

export function companionKindOf(path: string): CompanionKind | undefined {
  return COMPANION_KINDS.find((kind) => path.endsWith(COMPANIONS[kind].suffix));
}

export function looksLike(kind: CompanionKind, text: string): boolean {
  return COMPANIONS[kind].signs.every((sign) => sign.test(text));
}
