import { getOrInsert } from '../../base/collections';
import type { Target } from '../../config/names';
import type { EnvelopeId } from '../../tools/envelopes';
import type { ToolSpec } from '../../tools/toolset';

/** A set of limits: a target, or a mode of one. */
export type Profile = Target | 'anthropic-strict' | 'bedrock-strict' | 'gemini-subset';

/** `advised` limits are not the target's own, but those of a provider that the tool is likely to be sent to. */
export type Profiles = ReadonlyMap<Profile, 'target' | 'advised'>;

export const PROFILE_NAMES: Record<Profile, string> = {
  openai: 'OpenAI',
  'openai-strict': 'OpenAI in strict mode',
  anthropic: 'Anthropic',
  'anthropic-strict': 'Anthropic in strict mode',
  gemini: 'Gemini',
  'gemini-subset': 'Gemini',
  bedrock: 'Bedrock',
  'bedrock-strict': 'Bedrock in strict mode',
  mcp: 'MCP clients',
  vscode: 'VS Code',
};

const IMPLIED: Record<EnvelopeId, Target> = {
  'openai-chat': 'openai',
  'openai-responses': 'openai',
  'openai-function': 'openai',
  anthropic: 'anthropic',
  gemini: 'gemini',
  bedrock: 'bedrock',
  mcp: 'mcp',
  vscode: 'vscode',
};

const shared = new Map<string, Profiles>();

/** Tools that are held to the same limits get the same object, so that those limits are looked up once. */
export function profilesOf(spec: ToolSpec, chosen: readonly Target[]): Profiles {
  const key = `${spec.envelope.id} ${spec.schemaPath[0] ?? ''} ${String(spec.fields.strict === true)} ${chosen.join()}`;
  return getOrInsert(shared, key, () => gather(spec, chosen));
}

function gather({ envelope, fields, schemaPath }: ToolSpec, chosen: readonly Target[]): Profiles {
  const targets = chosen.length > 0 ? chosen : [IMPLIED[envelope.id]];
  const profiles = new Map<Profile, 'target' | 'advised'>(targets.map((target) => [target, 'target']));
  const bringIn = (profile: Profile, applies: boolean): unknown => applies && profiles.set(profile, 'target');
  bringIn('openai', profiles.has('openai-strict'));
  bringIn('openai-strict', fields.strict === true && profiles.has('openai'));
  bringIn('anthropic-strict', fields.strict === true && profiles.has('anthropic'));
  bringIn('bedrock-strict', fields.strict === true && profiles.has('bedrock'));
  // A bare function is a Gemini declaration as it stands. Any other shape is sent as `parametersJsonSchema`.
  const isDeclaration = envelope.id === 'gemini' || envelope.id === 'openai-function';
  bringIn('gemini-subset', profiles.has('gemini') && isDeclaration && schemaPath[0] === 'parameters');
  if (chosen.length === 0 && envelope.id === 'mcp') profiles.set('openai', 'advised').set('anthropic', 'advised');
  return profiles;
}
