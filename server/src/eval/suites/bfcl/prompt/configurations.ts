const REPLIES = ['python', 'json', 'verbose-xml', 'concise-xml'] as const;
const DOCS = ['python', 'xml', 'json'] as const;

export type SourceLanguage = 'python' | 'java' | 'javascript';

/** One way to put functions in a prompt and to ask for calls. */
export interface Configuration {
  /** `<reply>-<bare|tagged>-<docs>`, then the layout or wording if it is not the usual one. */
  name: string;
  reply: (typeof REPLIES)[number];
  /** The calls go between `<TOOLCALL>` tags. */
  isTagged: boolean;
  docs: (typeof DOCS)[number];
  layout: 'plaintext' | 'markdown';
  wording: 'classic' | 'experimental';
}

function configuration(reply: Configuration['reply'], isTagged: boolean, docs: Configuration['docs']): Configuration {
  const name = `${reply}-${isTagged ? 'tagged' : 'bare'}-${docs}`;
  return { name, reply, isTagged, docs, layout: 'plaintext', wording: 'classic' };
}

export const DEFAULT_CONFIGURATION = configuration('python', false, 'json');

/** Those that BFCL measures format sensitivity with. */
export const CONFIGURATIONS: readonly Configuration[] = [
  ...REPLIES.flatMap((reply) =>
    [true, false].flatMap((isTagged) => DOCS.map((docs) => configuration(reply, isTagged, docs))),
  ),
  { ...DEFAULT_CONFIGURATION, name: `${DEFAULT_CONFIGURATION.name}-markdown`, layout: 'markdown' },
  { ...DEFAULT_CONFIGURATION, name: `${DEFAULT_CONFIGURATION.name}-experimental`, wording: 'experimental' },
];
